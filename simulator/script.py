"""What the players do, one roll after another, and the truth about each roll."""

import math
from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from simulator import props
from simulator.actors import Actor, Gliding, Lying, Tumbling
from simulator.props import Rng
from simulator.room import Die, Room
from simulator.scoring import TrueRoll
from simulator.sprites import Sprite

_ROLL_CLOSES_S = 4.8
"""Dice that land within three seconds of a verdict join its roll, so players wait for longer."""
_MOST_LEFT_LYING = 5
_REACH_S = 0.35
_FINGER_UNITS = 5.0
_DIE_RADIUS, _CUP_RADIUS = 0.55, 1.9
"""In die widths."""


@dataclass(eq=False)
class _OnMat:
    die: Die
    actor: Lying


@dataclass(frozen=True)
class _Player:
    hand: Sprite
    forward: Array
    home: Array
    """Where the palm is while the hand is out of the picture."""

    def moving(self, route: list[tuple[float, Array]]) -> Gliding:
        return Gliding(self.hand, route)


class Script:
    """Each call of `play_roll` adds actors, from `time_s` on. Later ones are drawn over earlier ones."""

    def __init__(self, rng: Rng, room: Room) -> None:
        self._rng, self._room = rng, room
        self.time_s = 1.0
        self.on_mat: list[Actor] = []
        self.above: list[Actor] = []
        self.bumps: list[tuple[float, Array]] = []
        """When the camera is knocked, and by what shift and turn."""
        self._dice: list[_OnMat] = []
        self._last_rest_s = -math.inf
        self._cup_spot = room.size / 2
        self._scenery: list[Lying] = []
        self._miniature_count = int(rng.integers(3))
        for _ in range(self._miniature_count):
            self._stand(props.miniature(rng, room.unit), self._free_spot(room.size / 2, 8))
        if rng.random() < 0.4:
            self._stand(props.vessel(rng, 1.4 * room.die_width), room.size * rng.choice([0.05, 0.95], 2))
        self._tower = None
        if rng.random() < 0.3:
            tower = props.vessel(rng, 1.3 * room.die_width, is_round=False)
            self._tower = self._stand(tower, room.size * (0.04, 0.5), self.above)

    def play_roll(self) -> TrueRoll:
        rng, start_s, pool = self._rng, self.time_s, self._room.pool()
        if self._dice:
            start_s = self.time_s = max(start_s, self._last_rest_s + _ROLL_CLOSES_S - 1.2)
        ways = {self._throw_by_hand: 0.7, self._throw_from_outside: 0.15, self._throw_with_cup: 0.15}
        self._cup_spot = self._free_spot(self._room.size / 2, 1, _CUP_RADIUS)
        if self._dice or not self._is_free(self._cup_spot, _CUP_RADIUS):
            del ways[self._throw_with_cup]
        if self._tower:
            ways[self._throw_down_tower] = 0.6
        throw = list(ways)[rng.choice(len(ways), p=np.array(list(ways.values())) / sum(ways.values()))]
        values, rest_s = throw(pool)
        self._last_rest_s = rest_s
        story = [throw.__name__, *self._afterwards(rest_s)]
        by_colour = self._room.game == "go-first"
        dice = [
            (KINDS[die.kind].shape, value, die.colour if by_colour else None)
            for die, value in zip(pool, values, strict=True)
        ]
        return TrueRoll(start_s, rest_s, dice, story=",".join(story).replace("_", " ").strip())

    def _afterwards(self, rest_s: float) -> list[str]:
        rng = self._rng
        is_early = rng.random() < 0.1
        self.time_s = max(self.time_s, rest_s + (0.3 if is_early else rng.uniform(0.5, 1.2)))
        chances = {self._point: 0.12, self._tidy: 0.12, self._bump_camera: 0.08}
        acts = [] if is_early else [act for act, chance in chances.items() if rng.random() < chance]
        if is_early or rng.random() < 0.8 or len(self._dice) > _MOST_LEFT_LYING:
            acts.append(self._pick_up)
        chances = {self._move_miniature: 0.1 * bool(self._miniature_count), self._show_dice: 0.05}
        acts += [act for act, chance in chances.items() if rng.random() < chance]
        for act in acts:
            act()
        self.time_s += rng.uniform(0.2, 0.7)
        return ["_early"] * is_early + [act.__name__ for act in acts]

    def _throw_by_hand(self, pool: list[Die]) -> tuple[list[int], float]:
        rng, player, width = self._rng, self._player(), self._room.die_width
        release = player.home + player.forward * rng.uniform(5, 7) * width
        route = [(self.time_s, player.home)]
        for _ in range(rng.integers(1, 5)):
            route.append(
                (route[-1][0] + (0.3 if len(route) == 1 else 0.12), release + rng.normal(0, width / 4, 2))
            )
        release_s = route[-1][0]
        values, rest_s = self._roll(pool, release + player.forward * width, release_s, spacing_s=0.02)
        if rng.random() < 0.12:  # It follows the dice, and hovers over some of them as they land.
            over = self._dice[-1].actor.at + rng.normal(0, width / 2, 2)
            route += [(release_s + 0.4, over), (rest_s + rng.uniform(0, 0.6), over + rng.normal(0, 4, 2))]
            rest_s = route[-1][0] + 0.2  # The dice count as lying once they can be seen.
        else:
            route.append((release_s + rng.uniform(0.05, 0.6), release))
        self._withdraw(player, route)
        return values, rest_s

    def _throw_from_outside(self, pool: list[Die]) -> tuple[list[int], float]:
        player = self._player()
        return self._roll(pool, player.home + player.forward * 3 * self._room.die_width, self.time_s, 0.03)

    def _throw_down_tower(self, pool: list[Die]) -> tuple[list[int], float]:
        assert self._tower
        return self._roll(pool, self._tower.at, self.time_s, spacing_s=0.12)

    def _throw_with_cup(self, pool: list[Die]) -> tuple[list[int], float]:
        rng, room, player = self._rng, self._room, self._player()
        centre, start_s = self._cup_spot, self.time_s
        down_s, up_s = start_s + 0.4, start_s + 0.4 + rng.uniform(0.3, 1)
        ring = rng.uniform(0, 7) + np.arange(len(pool)) * 2 * np.pi / len(pool)
        spots = centre + 1.25 * room.die_width * np.column_stack([np.cos(ring), np.sin(ring)])
        values = [self._lay(die, at, down_s)[1] for die, at in zip(pool, spots, strict=True)]
        route = [(start_s, player.home), (down_s, centre), (up_s, centre), (up_s + _REACH_S, player.home)]
        self.above += [Gliding(room.cup, route), player.moving(route)]
        self.time_s = route[-1][0]
        return values, up_s + 0.7 * _REACH_S

    def _roll(
        self, pool: list[Die], origin: Array, start_s: float, spacing_s: float
    ) -> tuple[list[int], float]:
        """Sends the dice tumbling. One may knock a die that was left lying, which then shows another face."""
        rng, room, values, rest_s = self._rng, self._room, [], start_s
        centre, older = room.size * rng.uniform(0.35, 0.65, 2), list(self._dice)
        paths = []
        for index, die in enumerate(pool):
            begin_s = start_s + index * spacing_s
            end_s = begin_s + rng.uniform(0.5, 1) + (rng.random() < 0.03)
            lying, value = self._lay(die, self._free_spot(centre, 2.2), end_s)
            paths.append(self._tumble(die, origin + rng.normal(0, room.die_width / 4, 2), lying, begin_s))
            values.append(value)
            rest_s = max(rest_s, end_s)
        return values, max([rest_s, *(self._knock(each, paths) for each in older)])

    def _knock(self, old: _OnMat, paths: list[Tumbling]) -> float:
        """A die that is run into slides on a little, or tips over. Gives the time at which it stops."""
        rng, width, at = self._rng, self._room.die_width, old.actor.at
        hits = [
            (time_s, at - path.at(time_s))
            for path in paths
            for time_s in np.arange(path.start_s, path.end_s, 0.02)
            if np.hypot(*(at - path.at(time_s))) < 0.8 * width and np.hypot(*(at - path.origin)) > 4 * width
        ]
        if not hits:
            return 0
        hit_s, push = min(hits, key=lambda hit: hit[0])
        self._dice.remove(old)
        target = self._free_spot(at + push * rng.uniform(0.5, 1.5), 0.1)
        old.actor.end_s, stop_s = hit_s, hit_s + rng.uniform(0.15, 0.35)
        if rng.random() < 0.5:
            self._tumble(old.die, at, self._lay(old.die, target, stop_s)[0], hit_s)
        else:
            self._dice.append(_OnMat(old.die, Lying(old.actor.sprite, target, stop_s)))
            self.on_mat += [Gliding(old.actor.sprite, [(hit_s, at), (stop_s, target)]), self._dice[-1].actor]
        return float(stop_s)

    def _tumble(self, die: Die, origin: Array, to: Lying, start_s: float) -> Tumbling:
        curve = self._rng.normal(0, 0.4)
        tumbling = Tumbling(self._room.tumbling(die), to.sprite, origin, to.at, start_s, to.start_s, curve)
        self.on_mat.append(tumbling)
        return tumbling

    def _lay(self, die: Die, at: Array, from_s: float) -> tuple[Lying, int]:
        sprite, value = self._room.rest(die, np.round(at))
        self._dice.append(_OnMat(die, Lying(sprite, np.round(at), from_s)))
        self.on_mat.append(self._dice[-1].actor)
        return self._dice[-1].actor, value

    def _pick_up(self) -> None:
        player = self._player()
        route = [(self.time_s, player.home)]
        for each in sorted(self._dice, key=lambda each: each.actor.at @ player.forward):
            route.append((route[-1][0] + (_REACH_S if len(route) == 1 else 0.14), each.actor.at))
            each.actor.end_s = route[-1][0]
        self._dice = []
        self._withdraw(player, route)

    def _point(self) -> None:
        player, target = self._player(), self._dice[self._rng.integers(len(self._dice))].actor.at
        palm = target - player.forward * (_FINGER_UNITS + 1) * self._room.unit
        arrives_s = self.time_s + _REACH_S
        route = [
            (self.time_s, player.home),
            (arrives_s, palm),
            (arrives_s + self._rng.uniform(0.3, 1.5), palm + 3),
        ]
        self._withdraw(player, route)

    def _tidy(self) -> None:
        pushed = self._dice[self._rng.integers(len(self._dice))]
        pushed.actor = self._push(pushed.actor)

    def _move_miniature(self) -> None:
        before = self._scenery.pop(self._rng.integers(self._miniature_count))
        radius = np.hypot(*before.sprite.footprint.T).max(initial=0) / self._room.die_width
        self._scenery.insert(0, self._push(before, radius))

    def _push(self, thing: Lying, radius: float = _DIE_RADIUS) -> Lying:
        player, target = self._player(), self._free_spot(thing.at, 3, radius)
        thing.end_s = self.time_s + _REACH_S
        moved = Lying(thing.sprite, target, thing.end_s + 0.5)
        slide = [(thing.end_s, thing.at), (moved.start_s, target)]
        self.on_mat += [Gliding(thing.sprite, slide), moved]
        behind = player.forward * _FINGER_UNITS * self._room.unit
        self._withdraw(player, [(self.time_s, player.home), *((time_s, at - behind) for time_s, at in slide)])
        return moved

    def _show_dice(self) -> None:
        """An open hand holds a die almost still, and takes it away again."""
        rng, room, player = self._rng, self._room, self._player()
        shown = room.size * rng.uniform(0.3, 0.7, 2)
        route = [(self.time_s, player.home), (self.time_s + _REACH_S, shown), (self.time_s + 1.5, shown + 2)]
        self._withdraw(player, route)
        self.above.append(Gliding(room.rest(room.pool()[0], shown)[0], route))

    def _bump_camera(self) -> None:
        """Towards where it first pointed, so that the mat stays in view all evening."""
        so_far = sum((jolt for _, jolt in self.bumps), np.zeros(3))
        reach = np.array([0.04 * self._room.size[1]] * 2 + [1.5])
        self.bumps.append((self.time_s, self._rng.uniform(-reach, reach) - so_far))
        self.time_s += 0.4

    def _player(self) -> _Player:
        rng, room = self._rng, self._room
        side = rng.integers(4)
        heading = side * np.pi / 2 + rng.uniform(-0.3, 0.3)
        forward = np.array([np.cos(heading), np.sin(heading)])
        return _Player(
            room.hands[side].turned(-math.degrees(heading)),
            forward,
            room.size / 2 - forward * (room.size[side % 2] / 2 + 7 * room.unit),
        )

    def _withdraw(self, player: _Player, route: list[tuple[float, Array]]) -> None:
        route.append((route[-1][0] + _REACH_S, player.home))
        self.above.append(player.moving(route))
        self.time_s = route[-1][0]

    def _stand(self, sprite: Sprite, at: Array, layer: list[Actor] | None = None) -> Lying:
        self._scenery.append(Lying(sprite, at, 0))
        (self.on_mat if layer is None else layer).append(self._scenery[-1])
        return self._scenery[-1]

    def _free_spot(self, near: Array, spread: float, radius: float = _DIE_RADIUS) -> Array:
        """A place in view where nothing lies, or `near` if there is none. Lengths are in die widths."""
        size, width = self._room.size, self._room.die_width
        margin = (min(radius, _CUP_RADIUS) + 0.9) * width
        for attempt in range(300):
            at = np.round(near + self._rng.normal(0, (spread + attempt / 30) * width, 2))
            if (at > margin).all() and (at < size - margin).all() and self._is_free(at, radius):
                return np.asarray(at)
        return np.asarray(near)

    def _is_free(self, at: Array, radius: float) -> bool:
        width = self._room.die_width
        gaps = [np.hypot(*(at - each.actor.at)) - _DIE_RADIUS * width for each in self._dice]
        gaps += [np.hypot(*(it.at + it.sprite.footprint - at).T).min(initial=np.inf) for it in self._scenery]
        return bool(min(gaps, default=np.inf) > radius * width)
