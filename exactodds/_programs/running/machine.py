"""Playing a program from a state until it pauses at the next, or returns."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from exactodds._kernels import limits
from exactodds._programs.compiling.routines import Does, Instruction
from exactodds._programs.plan import Plan
from exactodds._programs.run import Lot, ProgramRun
from exactodds._programs.running import library, recursion
from exactodds._programs.running.dealer import DrawDealer
from exactodds._programs.running.draws import NOT_NUMPYS, Chooser, Drawing
from exactodds._programs.running.frames import CallFrame, Closure, Generator, Instead
from exactodds._programs.running.guards import Guards
from exactodds._programs.running.helpers import Helper, known_results
from exactodds._programs.running.natives import Natives
from exactodds._programs.running.outside import Outside
from exactodds._programs.running.restoring import restored, restored_alone
from exactodds._programs.running.snapshots import Saver
from exactodds._programs.signals import Declined, Exhausted, Refused, Rethink
from exactodds._programs.standins.cards import DealtCard, turned_up
from exactodds._programs.standins.counters import Carry, carry_of

SET, BRANCH, CALL, NEXT, LOOP, RETURN = Does.SET, Does.BRANCH, Does.CALL, Does.NEXT, Does.LOOP, Does.RETURN
_MANY_WAYS = 12  # runs; past so many it pays to let them meet before the next draw
_LONG_RUN = 20_000  # steps; after so many a run pauses even in a loop that draws nothing, which may never end
_RUN_STEPS, _DRAW_STEPS, _PART_STEPS = 45, 8, 5  # about what a run costs, each draw, and each part of its state
_FEW_GAMES, _FINISHED = 8, object()


class Pause(NamedTuple):
    """Where a run has stopped. A state that `is_shown` starts a round of the game; others only let runs meet."""

    state: Hashable
    carry: Carry
    is_shown: bool


class Return(NamedTuple):
    value: Any
    has_yielded: bool = False


class Machine:
    """`stacks` has the calls in progress: the game's own, and then one stack for each call that a library has made."""

    def __init__(self, play: Any, solve: Callable[[Any], Lot | None], *, takes_generator: bool = False) -> None:
        """`solve` may give the lot of a call that is a game in itself."""
        self.plan = Plan()
        self.run = run = ProgramRun(self.plan)
        self.stacks: list[list[CallFrame]] = []
        self.drawing: CallFrame | None = None
        self.obstacle = ""
        """Why the latest state that could not be saved could not."""
        self.dealer = DrawDealer(self, run)
        self.outside = Outside(self, run, Chooser(self.dealer), lambda: self.guards.namespace())
        self.guards: Guards = Guards(self.outside)
        self.natives = Natives(self.guards, self.call)
        self._game, self._solve, self._takes_generator = play, solve, takes_generator
        self._solved: Counter[Closure] = Counter()
        run.on_new_draw = self._note_the_loops
        run.restore = lambda kind: restored_alone(self.outside, kind)[0]

    def begin_again(self) -> None:
        """Forget what followed from an earlier plan."""
        self.run.used.clear()
        self.plan.treatments.clear()
        self.obstacle = ""

    def where(self) -> Instruction | None:
        """The instruction of the program's own that is in hand."""
        instructions = [frame.instruction for stack in self.stacks for frame in stack]
        return next((each for each in reversed(instructions) if not each.routine.is_ours), None)

    def stack_of(self, state: Hashable) -> list[CallFrame]:
        """The calls in a state. The state None is the start."""
        self.run.begin()
        self.stacks, self.drawing = [], None
        if state is not None:
            return restored(self.outside, state)
        game = self.outside.admit(self._game, getattr(self._game, "__name__", "The game"))
        return [self.outside.substitute("begin").frame((game, (self.outside.chooser,) * self._takes_generator), {})]

    def runs(self, state: Hashable, script: Sequence[int] = (), *, told: bool = False) -> Iterator[Pause | Return]:
        """Each way from a state to the next. While one is in hand, `run` has its chance and its draws."""
        run = self.run
        run.follow(script, told=told)
        while True:
            stack = self.stack_of(state)
            if state is not None and stack[-1].instruction.does is LOOP:
                stack[-1].instruction = stack[-1].instruction.following
            self.stacks.append(stack)
            stop = self._execute(stack, may_pause=True)
            run.spend(_RUN_STEPS + _DRAW_STEPS * run.depth)
            yield stop
            if not run.advance():
                return

    def nested(self, frame: CallFrame) -> tuple[bool, Any]:
        if self.run.is_peeking:
            raise Declined
        if len(self.stacks) > limits.CALLS_DEEP // 10:
            raise Exhausted(f"{limits.CALLS_DEEP // 10} calls within calls that a library makes")
        outer, self.drawing = self.run.instruction, None
        self.stacks.append([frame])
        ending: Any = self._execute(self.stacks[-1], may_pause=False)
        self.stacks.pop()
        self.run.instruction = outer
        return ending.has_yielded, ending.value

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """A call that a library makes, and so one that cannot pause."""
        if self.run.is_peeking:
            raise Declined
        result = self._begin_call(function, tuple(map(turned_up, arguments)), keywords, None)
        return self.nested(result)[1] if type(result) is CallFrame else result

    def solve_apart(self, helper: Helper) -> Lot | None:
        """That pays for a game that is played again and again in a loop, if it is always one of a few."""
        self._solved[helper.function] += 1
        is_in_a_loop = any(frame.instruction.loops for frame in self.stacks[0])
        if not is_in_a_loop or self.plan.assigned or self._solved[helper.function] > _FEW_GAMES:
            return None
        original = self.outside.original
        keywords = {name: original(value) for name, value in helper.keywords.items()}
        return self._solve(functools.partial(original(helper.function), *map(original, helper.arguments), **keywords))

    def _note_the_loops(self) -> None:
        """A loop that draws must pause on every round, and a recursion at every call."""
        stack, pauses, known = self.stacks[0], self.plan.pauses, len(self.plan.pauses)
        routines = set()
        for frame in stack:
            instruction = frame.instruction
            pauses.update(instruction.loops)
            if instruction.routine in routines and not instruction.routine.is_ours:
                pauses.add(instruction.routine.entry)
            routines.add(instruction.routine)
        if self.run.ways >= _MANY_WAYS:
            pauses.add(stack[-1].instruction)
        if len(pauses) > known:
            raise Rethink

    def _pause(self, stack: list[CallFrame], *, is_shown: bool) -> Pause | None:
        saver = Saver(self.outside)
        try:
            state = saver.state(stack)
        except (Declined, RecursionError) as obstacle:
            self.obstacle = str(obstacle) if isinstance(obstacle, Declined) else "Objects nest too deep. Use a list"
            return None
        finally:
            self.run.spend(_PART_STEPS * saver.size)
        return Pause(state, carry_of(saver) if saver.scratch else (), is_shown)

    def _at_a_loop(self, stack: list[CallFrame]) -> Pause | None:
        """A `for` inside another loop that draws is part of that loop's round, as in a sum of dice."""
        pauses, (*outer, loop) = self.plan.pauses, stack[-1].instruction.loops
        if loop.keyword == "for":
            outer += [each for frame in stack[:-1] for each in frame.instruction.loops]
            if any(each in pauses for each in (*outer, *(frame.instruction.routine.entry for frame in stack))):
                return self._pause(stack, is_shown=False) if self.run.ways > 1 else None
        return self._pause(stack, is_shown=True)

    def _begin_call(
        self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], caller: CallFrame | None
    ) -> Any:
        """The result of a call, or a frame that will give it."""
        kind = type(function)
        if kind is MethodType:
            if isinstance(function.__self__, Drawing):
                return self._draw(function, arguments, keywords, caller)
            inner = function.__func__
            if type(inner) is FunctionType and not library.is_library(inner):
                inner = self.outside.admit(inner, inner.__name__)  # a method of an enumeration
            if type(inner) is Closure:
                function, arguments, kind = inner, (function.__self__, *arguments), Closure
        if kind is Closure:
            return self._enter(function, arguments, keywords, caller)
        if kind is functools.partial:
            return self._begin_call(function.func, (*function.args, *arguments), function.keywords | keywords, caller)
        if kind is FunctionType and not library.is_library(function):
            return self._begin_call(self.outside.admit(function, function.__name__), arguments, keywords, caller)
        if kind is type and type(function.__init__) is Closure and function.__new__ is object.__new__:
            return self.outside.substitute("construct").frame((object.__new__(function), arguments, dict(keywords)), {})
        return self.natives(function, arguments, keywords)

    def _draw(self, method: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], caller: CallFrame | None) -> Any:
        for argument in (*arguments, *keywords.values()) if self.run.scratch else ():
            self.guards.read_order(argument)
        self.drawing = caller
        try:
            result = method(*arguments, **keywords)
        except TypeError as error:
            # The real function may take more than ours does, so this need not be the program's error.
            if "Chooser'" in str(error):
                raise
            self.guards.suspect([*arguments, *keywords.values()])
            is_for_numpy = type(method.__self__) is Chooser and "argument" in str(error)
            cure = f"It is random.Random's. {NOT_NUMPYS}" if is_for_numpy else "Give whole numbers, lists and weights."
            raise Refused(f"{method.__name__} has arguments that are not read. {cure}") from None
        self.drawing = None
        return self.outside.substitute(result.name).frame(result.arguments, {}) if type(result) is Instead else result

    def _enter(
        self, function: Closure, arguments: tuple[Any, ...], keywords: dict[str, Any], caller: CallFrame | None
    ) -> Any:
        routine = function.routine
        if routine.is_generator:
            return Generator(self, function.frame(arguments, keywords))
        if caller is not None and not caller.instruction.is_tail:
            known = known_results(self.outside, function, arguments, keywords)
            if known is not None:
                self.drawing = caller if known[1] else None
                return self.dealer.one(known[0]) if known[1] else known[0]
        return function.frame(arguments, keywords)

    def _push(self, stack: list[CallFrame], frame: CallFrame, *, may_pause: bool) -> None:
        if stack[-1].instruction.routine.is_ours and stack[-1].instruction.is_tail:
            stack.pop()
        if may_pause and frame.instruction.routine.entry in self.plan.pauses:
            recursion.shorten(self.outside, stack, frame.instruction.routine)
        if len(stack) > limits.CALLS_DEEP:
            raise Exhausted(f"{limits.CALLS_DEEP} calls within calls")
        stack.append(frame)

    def _suspect(self, error: Exception, frame: CallFrame, *, is_caught: bool) -> None:
        """An error of type may be a stand-in's doing. One that the program would catch must never be."""
        if frame.instruction.routine.is_ours and frame.instruction.routine.name == "add_on":
            recursion.add_less(self.plan)
        self.guards.suspect([*map(frame.variables.get, frame.instruction.reads), self.run.shared])
        for kind, stand_in in self.run.latest.items():
            if is_caught or kind.__name__ in str(error):
                stand_in.fail()

    def _execute(self, stack: list[CallFrame], *, may_pause: bool) -> Pause | Return:
        depth = len(self.stacks)
        while True:
            try:
                return self._go(stack, may_pause)
            except Exception as error:
                catching = [place for place, frame in enumerate(stack) if frame.instruction.handler]
                if isinstance(error, TypeError | AttributeError):
                    self._suspect(error, stack[-1], is_caught=bool(catching))
                if not catching:
                    raise
                del stack[catching[-1] + 1 :], self.stacks[depth:]
                frame, self.drawing = stack[-1], None
                frame.instruction, frame.variables["$error"] = frame.instruction.handler, error

    def _go(self, stack: list[CallFrame], may_pause: bool) -> Pause | Return:
        run, pauses, frame = self.run, self.plan.pauses if may_pause else (), stack[-1]
        instruction, variables, steps, began = frame.instruction, frame.variables, 0, run.work
        while True:
            run.instruction = frame.instruction = instruction
            does, steps = instruction.does, steps + 1
            if run.ways >= _MANY_WAYS and instruction in pauses and (pause := self._pause(stack, is_shown=False)):
                return pause
            if does is SET:
                variables[instruction.target] = instruction.evaluate(variables)
            elif does is BRANCH:
                if not instruction.evaluate(variables):
                    instruction = instruction.otherwise
                    continue
            elif does is CALL:
                function, arguments, keywords = instruction.evaluate(variables)
                result, steps = self._begin_call(function, arguments, keywords, frame), steps + 4
                if type(result) is CallFrame:
                    self._push(stack, result, may_pause=may_pause)
                    frame, instruction, variables = result, result.instruction, result.variables
                    continue
                variables[instruction.target] = result
            elif does is LOOP:
                run.spend(steps)
                steps, pause = 0, None
                if instruction.loops[-1] in pauses:
                    pause = self._at_a_loop(stack)
                elif run.work - began > _LONG_RUN and (may_pause or run.is_in_helper):
                    if not may_pause:
                        raise Declined
                    pause, began = self._pause(stack, is_shown=False), run.work
                if pause:
                    return pause
            elif does is NEXT:
                item = next(instruction.evaluate(variables), _FINISHED)
                if item is _FINISHED:
                    instruction = instruction.otherwise
                    continue
                variables[instruction.target] = turned_up(item) if type(item) is DealtCard else item
            else:
                result = instruction.evaluate(variables)
                if len(stack) == 1:
                    run.spend(steps)
                    frame.instruction = instruction.following or instruction
                    return Return(result, does is not RETURN)
                stack.pop()
                frame = stack[-1]
                instruction, variables = frame.instruction, frame.variables
                variables[instruction.target] = result
            instruction = instruction.following
