"""Restoring a run from its state. Each part of a state names the function here that builds it again."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any

from exactodds._programs.run import order_of
from exactodds._programs.running.frames import Box, CallFrame, Closure, Generator, Locals
from exactodds._programs.running.outside import Outside


class Restorer:
    """Reads one state, in the order that it was written."""

    def __init__(self, outside: Outside, later: Iterable[Any] = ()) -> None:
        self.outside, self.run, self.things, self.later = outside, outside.run, list[Any](), iter(later).__next__
        self.iterators: list[tuple[Any, Any]] = []

    def finish(self) -> None:
        """Put each iterator back in its place, now that its list is whole."""
        for iterator, progress in self.iterators:
            iterator.__setstate__(progress)

    def numbered(self, thing: Any) -> Any:
        self.things.append(thing)
        return thing

    def thawed(self, data: Any) -> Any:
        return data[0](self, data) if type(data) is tuple else data

    def all(self, parts: Iterable[Any]) -> list[Any]:
        return [data[0](self, data) if type(data) is tuple else data for data in parts]

    def frame(self, data: Any) -> CallFrame:
        instruction, variables = data[0], Locals()
        for name, part in zip(instruction.kept if data[1] else instruction.live, data[2:], strict=True):
            if type(part) is not tuple:
                variables[name] = part
            elif part[0] is not None:
                variables[name] = part[0](self, part)
        return CallFrame(instruction, variables)


def restored(outside: Outside, state: Any) -> list[CallFrame]:
    restorer = Restorer(outside, state[2])
    stack = [restorer.frame(data) for data in state[0]]
    for key, data in state[1]:
        outside.run.shared[key] = restorer.thawed(data)
    restorer.finish()
    return stack


def restored_alone(outside: Outside, data: Any) -> Any:
    restorer = Restorer(outside)
    value = restorer.thawed(data)
    restorer.finish()
    return value


def thaw_again(restorer: Restorer, data: Any) -> Any:
    return restorer.things[data[1]]


def thaw_constant(restorer: Restorer, data: Any) -> Any:
    return restorer.outside.constants[data[1]]


def thaw_same(restorer: Restorer, data: Any) -> Any:
    return data[1].value


def thaw_tuple(restorer: Restorer, data: Any) -> Any:
    return tuple.__new__(data[1], restorer.all(data[2]))


def thaw_list(restorer: Restorer, data: Any) -> Any:
    items = restorer.numbered([] if data[1] is list else deque(maxlen=data[2]))
    items.extend(restorer.all(data[3]))
    return items


def thaw_dict(restorer: Restorer, data: Any) -> Any:
    _, kind, is_sorted, factory, keys, values = data
    entries = restorer.numbered(kind())
    if kind is defaultdict:
        entries.default_factory = restorer.thawed(factory)
    for key, value in zip(restorer.all(keys), restorer.all(values), strict=True):
        entries[key] = value
    if is_sorted:
        restorer.run.scratch[order_of(entries)] = True
    return entries


def thaw_set(restorer: Restorer, data: Any) -> Any:
    members = restorer.numbered(data[1](restorer.all(data[2])))
    restorer.run.scratch[order_of(members)] = True
    return members


def thaw_instance(restorer: Restorer, data: Any) -> Any:
    thing = restorer.numbered(object.__new__(data[1]))
    vars(thing).update(zip(data[2], restorer.all(data[3]), strict=True))
    return thing


def thaw_box(restorer: Restorer, data: Any) -> Box:
    box = restorer.numbered(Box())
    for part in data[1:]:
        box.value = restorer.thawed(part)
    return box


def thaw_generator(restorer: Restorer, data: Any) -> Generator:
    generator = restorer.numbered(Generator(restorer.outside.machine, None))
    generator.frame = data[1] and restorer.frame(data[1])
    return generator


def thaw_closure(restorer: Restorer, data: Any) -> Closure:
    closure = restorer.numbered(Closure(restorer.outside.machine, data[1].name, lambda: data[1]))
    defaults = restorer.thawed(data[2])
    closure.defaults, closure.boxes = lambda: defaults, tuple(restorer.all(data[3]))
    return closure


def thaw_array(restorer: Restorer, data: Any) -> Any:
    _, kind, dtype, shape, content = data
    return restorer.numbered(kind(shape, dtype, content).copy())


def thaw_built(restorer: Restorer, data: Any) -> Any:
    place = len(restorer.things)
    restorer.things.append(NotImplemented)
    thing = restorer.things[place] = data[1](*restorer.all(data[2]))
    restorer.iterators += [(thing, progress) for progress in restorer.all(data[3])]
    return thing
