"""Every place that a photo can show: the one table that prompts, training, advice and the gallery's order all read.

The order of the places, and of each one's descriptions, is the order of an adapter's weights.
"""

from dataclasses import dataclass

ROOMS, INDOOR, OUTDOOR = "room_interior", "indoor_facility", "outdoor_facility"
EXTERIOR, IRRELEVANT = "accommodation_exterior", "irrelevant"


@dataclass(frozen=True, kw_only=True)
class Place:
    """A sub-facility, or a facility that has none."""

    main: str
    definition: str
    descriptions: tuple[str, ...]  # each completes "a photo of", for a model that has seen few examples
    stop: int  # where it comes in the tour that guests want
    head_start: int = 0  # points towards being the cover, after how often hosts lead with it
    usual: int = 0  # the training photos' median count of components
    worth_showing: tuple[str, ...] = ()  # the components to bring into the frame, best first
    name: str | None = None  # where its key does not read well


PLACES = {
    "bedroom": Place(
        main=ROOMS,
        definition="a room to sleep in",
        descriptions=("a bedroom", "a hotel room"),
        stop=1,
        usual=4,
        worth_showing=("bed", "lamp", "table", "storage", "seating"),
    ),
    "kitchen": Place(
        main=ROOMS,
        definition="a private kitchen or kitchenette",
        descriptions=("a kitchen",),
        stop=6,
        usual=5,
        worth_showing=("cooking", "sink", "counter", "fridge", "storage"),
    ),
    "bathroom": Place(
        main=ROOMS,
        definition="a room with a bath, shower, basin or toilet",
        descriptions=("a bathroom", "a bathtub", "a shower"),
        stop=5,
        head_start=-25,
        usual=3,
        worth_showing=("sink", "shower", "bath"),
    ),
    "living_room": Place(
        main=ROOMS,
        definition="a private sitting room, dining room or study",
        descriptions=("a living room", "a dining room"),
        stop=3,
        usual=3,
        worth_showing=("seating", "table", "lamp", "screen", "storage"),
    ),
    "guest_lounge": Place(
        main=INDOOR,
        definition="a lobby or lounge with seats",
        descriptions=("a hotel lobby",),
        stop=10,
        usual=3,
        worth_showing=("seating", "table", "lamp"),
    ),
    "reception_desk": Place(
        main=INDOOR,
        definition="the check-in desk",
        descriptions=("a reception desk",),
        stop=11,
        usual=2,
        worth_showing=("counter", "seating"),
    ),
    "hallway": Place(
        main=INDOOR,
        definition="a corridor",
        descriptions=("a corridor",),
        stop=15,
        head_start=-25,
    ),
    "restaurant_cafe": Place(
        main=INDOOR,
        definition="a restaurant, cafe or bar",
        descriptions=("a restaurant", "a cafe", "a bar"),
        stop=9,
        usual=2,
        worth_showing=("table", "seating", "counter"),
        name="restaurant or café",
    ),
    "indoor_pool": Place(
        main=INDOOR,
        definition="a swimming pool under a roof",
        descriptions=("an indoor swimming pool",),
        stop=7,
        head_start=25,
        usual=2,
        worth_showing=("seating", "table"),
    ),
    "indoor_parking": Place(
        main=INDOOR,
        definition="a parking garage",
        descriptions=("an underground parking garage",),
        stop=17,
        head_start=-25,
        usual=1,
        worth_showing=("parking",),
    ),
    "other_amenities": Place(
        main=INDOOR,
        definition="any other, such as a gym, games room, meeting room, shop or sauna",
        descriptions=("a gym", "a conference room", "a games room", "a sauna", "a shop"),
        stop=13,
        usual=1,
        worth_showing=("seating",),
    ),
    "outdoor_pool_spa": Place(
        main=OUTDOOR,
        definition="an open-air pool or hot tub",
        descriptions=("an outdoor swimming pool", "a hot tub"),
        stop=4,
        head_start=25,
        usual=2,
        worth_showing=("seating", "shade"),
        name="outdoor pool or spa",
    ),
    "outdoor_lounge_bbq": Place(
        main=OUTDOOR,
        definition="a terrace, garden or barbecue area",
        descriptions=("a patio", "a garden"),
        stop=8,
        head_start=10,
        usual=2,
        worth_showing=("seating", "table", "shade"),
        name="terrace or garden",
    ),
    "sports_recreation": Place(
        main=OUTDOOR,
        definition="a court, pitch, course or playground",
        descriptions=("a tennis court", "a playground", "a golf course", "a sports field"),
        stop=14,
        usual=1,
        worth_showing=("play",),
        name="sports and recreation",
    ),
    "outdoor_parking": Place(
        main=OUTDOOR,
        definition="an open-air car park",
        descriptions=("an outdoor parking lot",),
        stop=16,
        head_start=-25,
        usual=1,
        worth_showing=("parking",),
    ),
    "camping_area": Place(
        main=OUTDOOR,
        definition="a campsite",
        descriptions=("a campsite",),
        stop=12,
        usual=1,
        worth_showing=("tent",),
    ),
    EXTERIOR: Place(
        main=EXTERIOR,
        definition="mainly the outside of a house, hotel or block of flats",
        descriptions=("the outside of a house", "the facade of a hotel"),
        stop=2,
        head_start=25,
        name="exterior",
    ),
    IRRELEVANT: Place(
        main=IRRELEVANT,
        definition="anything else, such as scenery, people, animals, paperwork or a factory",
        descriptions=("a landscape", "an animal", "a person", "a document", "a poster", "a factory"),
        stop=18,
    ),
}
