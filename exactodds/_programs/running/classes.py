"""Twins of the program's classes, whose methods are compiled. Python calls some methods by itself, such as `__lt__`."""

from __future__ import annotations

import abc
import dataclasses
import dis
import enum
import typing
from collections.abc import Callable
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from exactodds._programs.running import library
from exactodds._programs.signals import Refused

Admit = Callable[[Any, str], Any]
_LEFT_OUT = {"__dict__", "__weakref__", "__slots__", "__abstractmethods__", "_abc_impl", "__orig_bases__"}
_LEFT_OUT |= {"__dataclass_fields__", "__dataclass_params__", "__annotate_func__", "__annotations_cache__", "__del__"}
_OF_A_DATACLASS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
_ACTING = {"STORE_ATTR", "STORE_SUBSCR", "STORE_GLOBAL", "LOAD_DEREF", "IMPORT_NAME", "MAKE_FUNCTION"}
_HARMLESS = {"str", "len", "int", "repr", "isinstance", "NotImplemented", "min", "max", "abs"}


def _is_generated(member: Any) -> bool:
    """Whether a library wrote the method, as `dataclass` and `namedtuple` do."""
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return False
    return function.__code__.co_filename == "<string>" or library.is_library(function)


def _member(value: Any, name: str, admit: Admit) -> Any:
    if isinstance(value, staticmethod | classmethod):
        return type(value)(admit(value.__func__, name))
    if isinstance(value, property):
        return property(*(part and admit(part, name) for part in (value.fget, value.fset, value.fdel)))
    return admit(value, name)


def _as_a_dataclass(twin: type, original: Any, admit: Admit) -> None:
    """Write its methods again, since they hold on to the functions that make its defaults."""
    fields = {field.name: field for field in dataclasses.fields(original)}
    if any("InitVar" in str(field.type) for field in original.__dataclass_fields__.values()):
        raise Refused(f"{original.__name__} has an InitVar, which is not read. Write its __init__ yourself.")
    twin.__annotations__ = dict.fromkeys(fields, object)
    for name, field in fields.items():
        given = {part: getattr(field, part) for part in ("default", "default_factory")}
        defaults = {part: admit(value, name) for part, value in given.items() if value is not dataclasses.MISSING}
        flags = {flag: getattr(field, flag) for flag in ("init", "repr", "hash", "compare", "kw_only")}
        setattr(twin, name, dataclasses.field(**defaults, **flags))
    dataclasses.dataclass(twin, **{flag: getattr(original.__dataclass_params__, flag) for flag in _OF_A_DATACLASS})


def twin_of(original: type, admit: Admit, remember: Callable[[type], None]) -> type:
    """`remember` is told of the twin before its attributes are copied, since they may be instances of it."""
    name, is_dataclass = original.__name__, "__dataclass_fields__" in vars(original)
    if type(original) not in (type, abc.ABCMeta) or {"__init_subclass__", "__getattr__", "__getattribute__"} & set(
        vars(original)
    ):
        raise Refused(
            f"The class {name} changes how classes or attributes work, which is not read. Make it a plain class."
        )
    bases = tuple(admit(base, base.__name__) for base in original.__bases__ if base not in (abc.ABC, typing.Generic))
    if any(base in (list, dict, set, str, int, float) or base.__module__ == "collections" for base in bases):
        raise Refused(f"The class {name} extends a built-in type, which is not read. Keep that in an attribute.")
    members = {
        key: value
        for key, value in vars(original).items()
        if key not in _LEFT_OUT
        and not isinstance(value, MemberDescriptorType | GetSetDescriptorType)
        and not (is_dataclass and _is_generated(value))
    }
    methods = {
        key: _member(value, f"{name}.{key}", admit)
        for key, value in members.items()
        if isinstance(value, FunctionType | staticmethod | classmethod | property) and not _is_generated(value)
    }
    inner = {key: value for key, value in members.items() if key.startswith("__") or _is_generated(value)}
    inner |= {key: value for key, value in members.items() if type(value).__name__ == "_tuplegetter"}
    slots = {"__slots__": ()} if issubclass(original, tuple) and "__slots__" in vars(original) else {}
    twin = type(name, bases, inner | methods | slots)
    remember(twin)
    for key in members.keys() - inner.keys() - methods.keys():
        setattr(twin, key, admit(members[key], f"{name}.{key}"))
    if is_dataclass:
        _as_a_dataclass(twin, original, admit)
    return twin


def _is_harmless(instruction: dis.Instruction, function: FunctionType, is_constant: Callable[[Any], bool]) -> bool:
    if instruction.opname == "LOAD_GLOBAL":
        return instruction.argval in _HARMLESS or is_constant(function.__globals__.get(instruction.argval, print))
    return instruction.opname not in _ACTING


def require_harmless(kind: type[enum.Enum], is_constant: Callable[[Any], bool]) -> None:
    """An enumeration has no twin, so what Python calls by itself must read nothing but constants and change nothing."""
    own = [pair for base in reversed(kind.__mro__) if not library.is_library(base) for pair in vars(base).items()]
    found = {key: getattr(member, "fget", getattr(member, "__func__", member)) for key, member in own}
    functions = {
        key: each for key, each in found.items() if isinstance(each, FunctionType) and not library.is_library(each)
    }
    special = [key for key, member in own if hasattr(member, "fget") or (key.startswith("_") and key.endswith("_"))]
    reached = [key for key in special if key in functions and key not in ("__init__", "_new_member_", "__new_member__")]
    for key in reached:
        if not all(_is_harmless(each, functions[key], is_constant) for each in dis.get_instructions(functions[key])):
            raise Refused(f"{kind.__name__}.{key} does more than read its member. Call it as an ordinary method.")
        reached += [name for name in functions[key].__code__.co_names if name in functions and name not in reached]
    if not all(is_constant(value) for member in kind for value in vars(member).values()):
        raise Refused(
            f"The members of {kind.__name__} hold something that can be changed. Use numbers, text or tuples."
        )
