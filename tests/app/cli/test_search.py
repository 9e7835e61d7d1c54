import json

from tests.commands import records, roomlens


def test_a_wishes_file_can_name_the_only_homes_to_judge(tmp_path):
    rows = ["id,title,price,bedrooms,link", "1,Nook,£300 pw,1,example.com/1", "2,Hall,£900 pw,4,", "3,Barn,,2,"]
    (tmp_path / "homes.csv").write_text("\n".join(rows), encoding="utf-8")
    (tmp_path / "wishes.jsonl").write_text(json.dumps({"wish": "must have 1 bedroom", "only": [2, "1"]}))
    roomlens("index", tmp_path / "homes.csv", "--out", tmp_path / "catalog")
    [found] = records("search", "--wishes", tmp_path / "wishes.jsonl", "--catalog", tmp_path / "catalog")
    nook, hall = found["results"]
    assert (found["full_matches"], found["total"], hall["missed"], hall["full_match"]) == (1, 2, ["1 bedroom"], False)
    expected = {"title": "Nook", "price": 300, "currency": "£", "period": "week", "link": "https://example.com/1"}
    assert expected.items() <= nook.items()
    assert nook["findings"] == [
        {"wish": "1 bedroom", "verdict": "met", "likely": False, "note": "1 bedroom", "quote": None, "photo": None}
    ]
