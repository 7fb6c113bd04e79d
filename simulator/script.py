"""What the players do, one roll after another, and the truth about each roll."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from models.render.scene import Placed, spin
from simulator import physics, props
from simulator.actors import Actor, Gliding, Lying, Tumbling
from simulator.faults import CARRIED_FOR_S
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
Route = list[tuple[float, Array]]


@dataclass(eq=False)
class _OnMat:
    die: Die
    placed: Placed
    actor: Lying

    def moves_to(self, actor: Lying, placed: Placed) -> None:
        actor.identity = self.actor.identity
        self.actor, self.placed = actor, placed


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
        self.carries: list[tuple[float, Array]] = []
        self._in_hand: tuple[_Player, Route, list[Die]] | None = None
        """Dice that were picked up to be thrown again, by a hand that stays in the picture."""
        self._is_hurried = False
        self._thrown_count = 0
        self._dice: list[_OnMat] = []
        self._last_rest_s = -math.inf
        self._cup_spot = room.size / 2
        self._scenery: list[Lying] = []
        self._miniature_count = int(rng.integers(3)) * (not room.is_heaped)
        for _ in range(self._miniature_count):
            self._stand(props.miniature(rng, room.unit), self._free_spot(room.size / 2, 8))
        if rng.random() < 0.4:
            self._stand(props.vessel(rng, 1.4 * room.die_width), room.size * rng.choice([0.05, 0.95], 2))
        self._tower = None
        if rng.random() < 0.3 and not room.is_heaped:
            tower = props.vessel(rng, 1.3 * room.die_width, is_round=False)
            self._tower = self._stand(tower, room.size * (0.04, 0.5), self.above)

    def play_roll(self) -> TrueRoll:
        rng, start_s, pool = self._rng, self.time_s, self._room.pool()
        if self._dice:
            start_s = self.time_s = max(start_s, self._last_rest_s + _ROLL_CLOSES_S - 1.2)
        ways = {self._throw_by_hand: 0.7, self._throw_from_outside: 0.15, self._throw_with_cup: 0.15}
        self._cup_spot = self._free_spot(self._room.size / 2, 1, _CUP_RADIUS)
        if self._dice or len(pool) > 6 or not self._is_free(self._cup_spot, _CUP_RADIUS):
            del ways[self._throw_with_cup]
        if self._tower:
            ways[self._throw_down_tower] = 0.6
        throw = list(ways)[rng.choice(len(ways), p=np.array(list(ways.values())) / sum(ways.values()))]
        # Go First Dice are thrown as a whole pool.
        if self._dice and not self._is_hurried and self._room.game != "go-first" and rng.random() < 0.35:
            self._pick_up_to_throw(int(rng.integers(1, len(self._dice) + 1)), pool[: int(rng.random() < 0.1)])
        if self._in_hand:
            throw, pool = self._throw_again, self._in_hand[2]
        elif self._is_hurried:
            throw = self._throw_from_outside
        rest_s = self._last_rest_s = throw(pool)
        thrown, by_colour = self._dice[-len(pool) :], self._room.game == "go-first"
        dice = [
            (KINDS[it.die.kind].shape, it.die.value(it.placed), it.die.colour if by_colour else None)
            for it in thrown
        ]
        leans = {it.die.is_cocked(it.placed) for it in thrown}
        cocked = True if True in leans else None if None in leans else False
        identities = [it.actor.identity for it in thrown]
        story = ",".join([throw.__name__, *self._afterwards(rest_s)]).replace("_", " ").strip()
        return TrueRoll(start_s, rest_s, dice, story=story, cocked=cocked, identities=identities)

    def _afterwards(self, rest_s: float) -> list[str]:
        rng = self._rng
        is_early = rng.random() < 0.1
        self.time_s = max(self.time_s, rest_s + (0.3 if is_early else rng.uniform(0.5, 1.2)))
        are_flat = all(it.die.is_cocked(it.placed) is False for it in self._dice)
        chances = {self._point: 0.12, self._bump_camera: 0.08, self._carry_camera: 0.03}
        chances |= {self._tidy: 0.12 * are_flat, self._set_aside: 0.06 * are_flat}
        acts = [] if is_early else [act for act, chance in chances.items() if rng.random() < chance]
        if is_early or not are_flat or rng.random() < 0.8 or len(self._dice) > _MOST_LEFT_LYING:
            is_one_roll = len(self._dice) == self._thrown_count
            acts.append(self._pick_up_to_throw if is_one_roll and rng.random() < 0.15 else self._pick_up)
        self._is_hurried = is_early and self._pick_up in acts and rng.random() < 0.5
        if not (self._is_hurried or self._pick_up_to_throw in acts):
            chances = {self._move_miniature: 0.1 * bool(self._miniature_count), self._show_dice: 0.05}
            acts += [act for act, chance in chances.items() if rng.random() < chance]
        for act in acts:
            act()
        self.time_s += 0 if self._in_hand else -0.1 if self._is_hurried else rng.uniform(0.2, 0.7)
        return ["_early"] * is_early + [act.__name__ for act in acts]

    def _throw_by_hand(self, pool: list[Die]) -> float:
        player = self._player()
        return self._shake_and_throw(player, [(self.time_s, player.home)], pool)

    def _throw_again(self, pool: list[Die]) -> float:
        assert self._in_hand
        (player, route, _), self._in_hand = self._in_hand, None
        return self._shake_and_throw(player, route, pool)

    def _shake_and_throw(self, player: _Player, route: Route, pool: list[Die]) -> float:
        rng, width = self._rng, self._room.die_width
        release = player.home + player.forward * rng.uniform(5, 7) * width
        for shake in range(rng.integers(1, 5)):
            route.append((route[-1][0] + (0.12 if shake else 0.3), release + rng.normal(0, width / 4, 2)))
        release_s = route[-1][0]
        rest_s = self._roll(pool, release + player.forward * width, release_s, spacing_s=0.015)
        if rng.random() < 0.12:  # It follows the dice, and hovers over some of them as they land.
            over = self._dice[-1].actor.at + rng.normal(0, width / 2, 2)
            leaves_s = max(rest_s, release_s + 0.5) + rng.uniform(0, 0.6)
            route += [(release_s + 0.4, over), (leaves_s, over + rng.normal(0, 4, 2))]
        else:
            route.append((release_s + rng.uniform(0.05, 0.6), release))
        self._withdraw(player, route)
        # The dice count as lying once they can be seen.
        return max(rest_s, self._uncovered_s(self.above[-1], rest_s))

    def _uncovered_s(self, hand: Actor, from_s: float) -> float:
        assert isinstance(hand, Gliding)
        spots = np.array([it.actor.at for it in self._dice[-self._thrown_count :]])
        for time_s in np.arange(hand.end_s, from_s, -1 / 30):
            gaps = hand.sprite.footprint[::3] + hand.at(time_s) - spots[:, None]
            if np.hypot(*gaps.T).min() < _DIE_RADIUS * self._room.die_width:
                return float(time_s)
        return from_s

    def _throw_from_outside(self, pool: list[Die]) -> float:
        player = self._player()
        return self._roll(pool, player.home + player.forward * 4 * self._room.die_width, self.time_s, 0.03)

    def _throw_down_tower(self, pool: list[Die]) -> float:
        assert self._tower
        return self._roll(pool, self._tower.at, self.time_s, spacing_s=0.12)

    def _throw_with_cup(self, pool: list[Die]) -> float:
        rng, room, player = self._rng, self._room, self._player()
        centre, start_s = self._cup_spot, self.time_s
        down_s, up_s = start_s + 0.4, start_s + 0.4 + rng.uniform(0.3, 1)
        ring = rng.uniform(0, 7) + np.arange(len(pool)) * 2 * np.pi / len(pool)
        spots = centre + 1.25 * room.die_width * np.column_stack([np.cos(ring), np.sin(ring)])
        self._dice += [
            self._lay(die, room.rest(die, at), down_s) for die, at in zip(pool, spots, strict=True)
        ]
        route = [(start_s, player.home), (down_s, centre), (up_s, centre), (up_s + _REACH_S, player.home)]
        self.above += [Gliding(room.cup, route), player.moving(route)]
        self.time_s, self._thrown_count = route[-1][0], len(pool)
        return up_s + 0.7 * _REACH_S

    def _roll(self, pool: list[Die], origin: Array, start_s: float, spacing_s: float) -> float:
        """Throws the dice among those left lying, and gives the time at which all have stopped."""
        room, paths = self._room, None
        old = [
            physics.Start(it.die.markings.solid, it.placed.position, it.placed.rotation) for it in self._dice
        ]
        outlines = (it.at + it.sprite.footprint for it in self._scenery if it is not self._tower)
        hulls = (cv2.convexHull(it.astype(np.float32))[:, 0] for it in outlines if len(it) > 9)
        obstacles = [np.array([room.camera.on_mat(*pixel) for pixel in hull]) for hull in hulls]
        for attempt in itertools.count():
            # Where something bars the way, the dice are let go further in.
            nearer = origin + (room.size / 2 - origin) * min(attempt // 3 / 6, 1)
            paths = physics.throw(old + self._tosses(pool, nearer, spacing_s), room.tray, obstacles)
            if paths and not any(self._is_in_tower(path.poses[-1, :3]) for path in paths):
                break
        assert paths
        for each, path in zip(self._dice, paths, strict=False):
            if path.end_s:
                each.actor.end_s = start_s + path.start_s
                knocked = self._tumble(each.die, path, start_s)
                each.moves_to(knocked.actor, knocked.placed)
        self._dice += [self._tumble(*it, start_s) for it in zip(pool, paths[len(old) :], strict=True)]
        self._thrown_count = len(pool)
        return start_s + max(path.end_s for path in paths)

    def _is_in_tower(self, position: Array) -> bool:
        """The physics has no tower, so that dice can start in it. None may end there."""
        if not self._tower:
            return False
        gaps = self._tower.at + self._tower.sprite.footprint - self._room.pixel_under(position)
        return bool(np.hypot(*gaps.T).min() < self._room.die_width / 4)

    def _tosses(self, pool: list[Die], origin: Array, spacing_s: float) -> list[physics.Start]:
        rng, start = self._rng, self._room.camera.on_mat(*origin)
        way = rng.normal(0, 1.5, 2) - start
        forward = np.append(way / np.linalg.norm(way), 0)
        sideways, speed = np.cross(forward, (0, 0, 1)), rng.uniform(2.5, 4) * np.linalg.norm(way) + 16
        return [
            physics.Start(
                die.markings.solid,
                np.append(start, 1.3 + 1.7 * (n // 3 % 2))
                + sideways * 1.7 * ((n + 1) % 3 - 1) * (spacing_s < 0.1),
                Rotation.random(None, rng).as_matrix(),
                np.hstack([forward * speed + rng.normal(0, 3, 3), rng.normal(0, 22, 3)]),
                n * spacing_s,
            )
            for n, die in enumerate(pool)
        ]

    def _tumble(self, die: Die, path: physics.Path, from_s: float) -> _OnMat:
        room = self._room
        self.on_mat.append(
            Tumbling(
                lambda time_s: room.drawn(die.placed(*path.at(time_s - from_s))),
                lambda time_s: room.pixel_under(path.at(time_s - from_s)[0]),
                from_s + path.start_s,
                from_s + path.end_s,
            )
        )
        return self._lay(die, die.placed(*path.at(path.end_s + 1)), from_s + path.end_s)

    def _lay(self, die: Die, placed: Placed, from_s: float) -> _OnMat:
        lying = Lying(*self._room.drawn(placed), from_s, height=placed.position[2] - 0.3)
        self.on_mat.append(lying)
        return _OnMat(die, placed, lying)

    def _pick_up(self) -> None:
        player = self._player()
        self._withdraw(player, self._gather(player, self._dice))

    def _pick_up_to_throw(self, count: int | None = None, more: Sequence[Die] = ()) -> None:
        """All the dice or the last `count`, by a hand that may already hold `more`."""
        player, taken = self._player(), self._dice[-(count or 0) :]
        route = self._gather(player, taken)
        self.above.append(player.moving(route))
        self._in_hand = player, route[-1:], [*(each.die for each in taken), *more]

    def _gather(self, player: _Player, taken: Sequence[_OnMat]) -> Route:
        route = [(self.time_s, player.home)]
        for each in sorted(taken, key=lambda each: each.actor.at @ player.forward):
            route.append((route[-1][0] + (_REACH_S if len(route) == 1 else 0.14), each.actor.at))
            each.actor.end_s = route[-1][0]
        self._dice, self.time_s = [each for each in self._dice if each not in taken], route[-1][0]
        return route

    def _set_aside(self) -> None:
        """A die is picked up and put down elsewhere, with the same face up."""
        each, player = self._dice[self._rng.integers(len(self._dice))], self._player()
        target = self._free_spot(each.actor.at, 3)
        each.actor.end_s = up_s = self.time_s + _REACH_S
        down_s = up_s + self._rng.uniform(0.3, 1)
        self._withdraw(player, [(self.time_s, player.home), (up_s, each.actor.at), (down_s, target)])
        turned = replace(each.placed, rotation=spin(self._rng.normal(0, 0.6)) @ each.placed.rotation)
        put = self._lay(each.die, self._shifted(turned, target), down_s)
        each.moves_to(put.actor, put.placed)

    def _shifted(self, placed: Placed, to: Array) -> Placed:
        return replace(placed, position=np.append(self._room.camera.on_mat(*to), placed.position[2]))

    def _point(self) -> None:
        player, target = self._player(), self._dice[self._rng.integers(len(self._dice))].actor.at
        # The fingers stop short of the die, or lie over it.
        palm = target - player.forward * (_FINGER_UNITS + self._rng.uniform(-1.5, 1)) * self._room.unit
        arrives_s = self.time_s + _REACH_S
        route = [
            (self.time_s, player.home),
            (arrives_s, palm),
            (arrives_s + self._rng.uniform(0.3, 1.5), palm + 3),
        ]
        self._withdraw(player, route)

    def _tidy(self) -> None:
        pushed = self._dice[self._rng.integers(len(self._dice))]
        actor = self._push(pushed.actor)
        if self._rng.random() < 0.2:  # It tips over.
            actor.end_s = actor.start_s
            tipped = self._lay(pushed.die, self._room.rest(pushed.die, actor.at), actor.start_s)
            pushed.moves_to(tipped.actor, tipped.placed)
        else:
            pushed.moves_to(actor, self._shifted(pushed.placed, actor.at))

    def _move_miniature(self) -> None:
        before = self._scenery.pop(self._rng.integers(self._miniature_count))
        radius = np.hypot(*before.sprite.footprint.T).max(initial=0) / self._room.die_width
        self._scenery.insert(0, self._push(before, radius))

    def _push(self, thing: Lying, radius: float = _DIE_RADIUS) -> Lying:
        player, target = self._player(), self._free_spot(thing.at, 3, radius)
        thing.end_s = self.time_s + _REACH_S
        moved = Lying(thing.sprite, target, thing.end_s + 0.5, identity=thing.identity)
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
        self.above.append(Gliding(room.drawn(room.rest(room.pool()[0], shown))[0], route))

    def _bump_camera(self) -> None:
        """Towards where it first pointed, so that the mat stays in view all evening."""
        so_far = sum((jolt for _, jolt in self.bumps), np.zeros(3))
        reach = np.array([0.04 * self._room.size[1]] * 2 + [1.5])
        self.bumps.append((self.time_s, self._rng.uniform(-reach, reach) - so_far))
        self.time_s += 0.4

    def _carry_camera(self) -> None:
        """It is lifted, pointed well aside, and put back."""
        reach = np.array([0.4 * self._room.size[1]] * 2 + [15])
        self.carries.append((self.time_s, self._rng.uniform(-reach, reach)))
        self.time_s += CARRIED_FOR_S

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
        room = self._room
        size, width = room.size, room.die_width
        margin = (min(radius, _CUP_RADIUS) + 0.9) * width
        for attempt in range(300):
            at = np.round(near + self._rng.normal(0, (spread + attempt / 30) * width, 2))
            if (at > margin).all() and (at < size - margin).all() and self._is_free(at, radius):
                if radius <= _CUP_RADIUS and not room.tray.holds(room.camera.on_mat(*at), 1.5 * radius):
                    continue
                return np.asarray(at)
        return np.asarray(near)

    def _is_free(self, at: Array, radius: float) -> bool:
        width = self._room.die_width
        gaps = [np.hypot(*(at - each.actor.at)) - _DIE_RADIUS * width for each in self._dice]
        gaps += [np.hypot(*(it.at + it.sprite.footprint - at).T).min(initial=np.inf) for it in self._scenery]
        return bool(min(gaps, default=np.inf) > radius * width)
