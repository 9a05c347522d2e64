"""A Griffe extension that leaves on the API page only what a caller can use.

List it after `dataclasses`, which writes the constructors that it looks at.
"""

import ast
import builtins
import importlib
import inspect
import pkgutil
import re

import griffe

_LABELS = {"property", "classmethod", "staticmethod"}  # the others say how a name is made, not how it is used
_OUTSIDE = {"Iterator", "Mapping", "Axes"}


class ForCallers(griffe.Extension):
    def on_package(self, *, pkg, **_):
        faces = [importlib.import_module(name) for name in (pkg.name, f"{pkg.name}.authoring")]
        types = {*_OUTSIDE, *dir(builtins), *(name for face in faces for name in face.__all__)}
        for module in list(_public_modules(pkg)):
            exported = getattr(importlib.import_module(module.path), "__all__", ())
            for name, member in list(module.members.items()):
                if name in exported:
                    _tidy(member, types, exported)
                elif not member.is_alias and not member.is_module:
                    member.docstring = None  # which keeps it off the page


def _public_modules(module):
    yield module
    for name, member in module.members.items():
        if not member.is_alias and member.is_module and not name.startswith("_"):
            yield from _public_modules(member)


def _tidy(member, types, exported):
    member = member.final_target if member.is_alias else member
    member.labels &= _LABELS
    if member.is_attribute:
        member.value = member.annotation = None
    elif member.is_function:
        _tidy_signature(member, types, exported)
    elif member.is_class:
        for owner in (member, *member.mro()):
            if "__init__" in owner.members and _is_not_for_callers(owner.members["__init__"]):
                owner.del_member("__init__")
        for name, part in member.all_members.items():
            if name == "__init__" or not name.startswith("_"):
                _tidy(part, types, exported)


def _is_not_for_callers(init):
    """Whether a constructor takes private fields, or only raises an error that says how else to get one."""
    if any(parameter.name.startswith("_") for parameter in init.parameters):
        return True
    return bool(init.lineno) and isinstance(ast.parse(init.source).body[0].body[0], ast.Raise)


def _tidy_signature(function, types, exported):
    """An argument's forms are told in words, since its annotation is often a private alias. A public result stays."""
    if not set(re.findall(r"\w+", str(function.returns))) <= types:
        function.returns = None
    for parameter in function.parameters:
        parameter.annotation = None
        if isinstance(parameter.default, griffe.Expr | str) and "variadic" not in parameter.kind.value:
            parameter.default = _default(function, parameter, exported)


def _default(function, parameter, exported):
    """A public constant by its name, any other value as itself, and a function as three dots."""
    if str(parameter.default) in exported:
        return str(parameter.default)
    value = inspect.signature(pkgutil.resolve_name(function.path)).parameters[parameter.name].default
    return "..." if callable(value) else f"{value:_}" if type(value) is int else repr(value)
