"""Finds places for furniture: inside the room, clear of doors, windows and other pieces, and with a way to walk."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import shapely

from engine.generator.kit import KIT, specify
from engine.generator.modelling.model import Spec
from engine.generator.modelling.styles import RoomLook
from engine.generator.plan import WALL, PlannedOpening, PlannedRoom
from engine.generator.walls import Frame, Gap, Wall, inset, walls_of

WALKER = 0.253  # half the width of a way through; odd, so that no gap on the layout's grid is a tie
DOOR_SPACE = 0.8
CURTAIN_SPACE = 0.15
TOUCH = 0.004  # boxes that overlap by less only touch
STEP = 0.1


class Volume(NamedTuple):
    x0: float
    z0: float
    x1: float
    z1: float
    y0: float
    y1: float

    def meets(self, others: Iterable["Volume"]) -> bool:
        x0, z0, y0 = self.x0 + TOUCH, self.z0 + TOUCH, self.y0 + TOUCH
        x1, z1, y1 = self.x1 - TOUCH, self.z1 - TOUCH, self.y1 - TOUCH
        return any(
            a < x1 and x0 < c and b < z1 and z0 < d and low < y1 and y0 < high for a, b, c, d, low, high in others
        )

    def footprint(self, margin: float = 0) -> shapely.Polygon:
        return shapely.box(self.x0 - margin, self.z0 - margin, self.x1 + margin, self.z1 + margin)


def volume(frame: Frame, xs: tuple[float, float], zs: tuple[float, float], ys: tuple[float, float]) -> Volume:
    x, z = zip(*(frame.point(x, z) for x in xs for z in zs), strict=True)
    return Volume(min(x), min(z), max(x), max(z), *ys)


@dataclass(frozen=True)
class Piece:
    """A model at `frame` (its centre), scaled along its width by `stretch`."""

    spec: Spec
    frame: Frame
    stretch: float = 1

    @property
    def lift(self) -> float:
        return KIT[self.spec.kind].lift

    @property
    def body(self) -> Volume:
        """Rugs count as lying under the floor, where only other rugs meet them."""
        depth, is_rug = self.spec.size[2], KIT[self.spec.kind].category == "Rug"
        return (
            self._slice(-depth / 2, depth / 2)._replace(y0=-1, y1=0) if is_rug else self._slice(-depth / 2, depth / 2)
        )

    @property
    def access(self) -> Volume | None:
        front, reach = self.spec.size[2] / 2, KIT[self.spec.kind].access
        return self._slice(front, front + reach) if reach else None

    def within(self, parent: Frame) -> "Piece":
        return replace(self, frame=parent.moved(self.frame.x, self.frame.z, self.frame.yaw))

    def _slice(self, back: float, front: float) -> Volume:
        half = self.spec.size[0] * self.stretch / 2
        return volume(self.frame, (-half, half), (back, front), (self.lift, self.lift + self.spec.size[1]))


class Layout:
    """One room as it fills up."""

    def __init__(self, room: PlannedRoom, openings: list[PlannedOpening], look: RoomLook, rng: random.Random) -> None:
        self.room, self.look, self.rng = room, look, rng
        self.floor = inset(room.outline, WALL / 2)
        self.walls = walls_of(self.floor, openings)
        self.pieces: list[Piece] = []
        self.feature_wall: Wall | None = None
        self._bodies: list[Volume] = []
        self._curtained: list[Wall] = []
        self._kept_clear = [_clearance(wall, gap) for wall in self.walls for gap in wall.gaps]
        self._to_reach = [space.footprint(-0.1) for space in self._kept_clear if space.y0 < 0.1]
        self._walkable = inset(self.floor, WALKER)
        self._inside = self.floor.buffer(TOUCH, join_style="mitre")
        shapely.prepare(self._inside)

    def piece(
        self, name: str, x: float = 0, z: float | None = None, yaw: float = 0, width: float | None = None
    ) -> Piece:
        """A piece of a group. Without `z`, its back is against the wall."""
        spec = specify(name, self.look, width)
        if name in ("print", "plant"):  # nightstands and chairs match, but nobody hangs one print twice
            earlier = sum(piece.spec.kind == name for piece in self.pieces)
            spec = replace(spec, variant=(spec.variant + earlier) % KIT[name].variants)
        return Piece(spec, Frame(x, spec.size[2] / 2 if z is None else z, yaw))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def put(self, frame: Frame, *group: Piece) -> bool:
        """Add the whole group, or none of it. Its own pieces may stand in each other's access."""
        pieces, spaces = [], []
        bodies: list[Volume] = []
        for part in group:
            piece = part.within(frame)
            body, access = piece.body, piece.access
            if body.meets(self._bodies) or body.meets(bodies) or body.meets(self._kept_clear) or not self._holds(body):
                return False
            if access and (access.meets(self._bodies) or not self._holds(access)):
                return False
            pieces.append(piece)
            bodies.append(body)
            spaces += [access] if access else []
        obstacles = [body.footprint(WALKER) for body in bodies if body.y0 == 0]
        walkable = self._walkable.difference(shapely.union_all(obstacles)) if obstacles else self._walkable
        to_reach = self._to_reach + [space.footprint(0.1) for space in spaces if space.y0 == 0]
        if obstacles and not any(shapely.intersects(part, to_reach).all() for part in shapely.get_parts(walkable)):
            return False
        self.pieces += pieces
        self._bodies += bodies
        self._kept_clear += spaces
        self._walkable, self._to_reach = walkable, to_reach
        return True

    def against_wall(
        self,
        *group: Piece,
        corner: bool = False,
        near: tuple[float, float] | None = None,
        reach: float = 99,
        walls: Sequence[Wall] | None = None,
    ) -> Frame | None:
        """Put the group at the middle of some wall, at a corner, or as `near` as it fits but within `reach`."""
        left, right = min(piece.body.x0 for piece in group), max(piece.body.x1 for piece in group)
        candidates = []
        for wall in self.walls if walls is None else walls:
            slack, liking = wall.length - (right - left), self.rng.random()
            steps = round(slack / STEP) + 1
            if slack < 0 or (group[0].lift > 1 and wall in self._curtained):
                continue
            target = wall.frame.local(*near) if near else None
            for step in range(steps + 1):
                x, off_centre = round(slack * step / steps - left, 3), abs(step / steps - 0.5) * slack
                if target:
                    cost = abs(x - target[0]) + abs(target[1])
                else:
                    cost = liking + (slack / 2 - off_centre if corner else off_centre)
                if cost <= reach:
                    candidates.append((cost, x, wall))
        for _, x, wall in sorted(candidates, key=lambda candidate: candidate[0]):
            frame = wall.frame.moved(x, CURTAIN_SPACE if wall in self._curtained else 0)
            if self.put(frame, *group):
                return frame
        return None

    def in_the_open(self, near: tuple[float, float], yaws: Sequence[float], *group: Piece) -> Frame | None:
        offsets = sorted(((x, z) for x in range(-5, 6) for z in range(-5, 6)), key=lambda o: o[0] ** 2 + o[1] ** 2)
        frames = (Frame(near[0] + 0.15 * x, near[1] + 0.15 * z, yaw) for x, z in offsets for yaw in yaws)
        return next((frame for frame in frames if self.put(frame, *group)), None)

    def hang_curtains(self) -> None:
        for wall in self.walls:
            for gap in wall.gaps:
                if gap.opening.type == "Window":
                    curtain = self.piece("curtain", (gap.start + gap.end) / 2, CURTAIN_SPACE / 2 + 0.01)
                    stretch = round((gap.end - gap.start + 0.8) / curtain.spec.size[0], 3)
                    self.pieces.append(replace(curtain, stretch=stretch).within(wall.frame))
                    self._bodies.append(self.pieces[-1].body)
                    self._curtained.append(wall)

    def wall_behind(self, frame: Frame) -> Wall:
        facing = [wall for wall in self.walls if wall.frame.yaw == frame.yaw]
        return min(facing, key=lambda wall: abs(wall.frame.local(frame.x, frame.z)[1]))

    def _holds(self, space: Volume) -> bool:
        return bool(self._inside.contains(space.footprint()))


def _clearance(wall: Wall, gap: Gap) -> Volume:
    opening = gap.opening
    if opening.sill:  # a desk may stand before a window, but not a wardrobe
        return volume(wall.frame, (gap.start - 0.05, gap.end + 0.05), (0, 0.4), (1.23, opening.head))
    margin = -0.6 if opening.type == "Window" else 0.08  # only the middle of a glass door opens
    return volume(wall.frame, (gap.start - margin, gap.end + margin), (0, DOOR_SPACE), (0.02, opening.head))
