"""Print an application's routes as one line of JSON.

The arguments are "django", a settings module and its folder; or a module, the
name of an application in it, and whether that is a function which makes one.
"""

from __future__ import annotations

import importlib
import json
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

Route = dict[str, object]


def django_methods(view: Any) -> list[str]:
    """Give those of a class-based view. A function takes any."""
    owner = getattr(view, "cls", None) or getattr(view, "view_class", None)
    if owner is None:
        return []
    given = getattr(view, "initkwargs", None) or getattr(view, "view_initkwargs", {})
    actions = getattr(view, "actions", None)
    return [
        name
        for name in given.get("http_method_names", owner.http_method_names)
        if name != "options" and (name in actions if actions else hasattr(owner, name))
    ]


def is_taken_by_another(expression: str, view: Any) -> bool:
    """Ask Django where a path leads, if it has no parameter."""
    path = re.sub(r"\\Z$|\$$|\\(?=\W)", "", expression)
    if not re.fullmatch(r"[\w/.-]*", path):
        return False
    urls = importlib.import_module("django.urls")
    try:
        return urls.resolve("/" + path).func is not view
    except urls.Resolver404:
        return False


def django_routes(
    patterns: Any, prefix: str, written: str, seen: set[str]
) -> Iterator[Route]:
    """Give each path as a regular expression, without the copies for .json.

    Django takes the first pattern that fits, so a later one for a path is left out.
    """
    for entry in patterns:
        path = prefix + entry.pattern.regex.pattern.lstrip("^")
        form = written + re.sub(r"\w+>", ">", str(entry.pattern))
        if hasattr(entry, "url_patterns"):
            yield from django_routes(entry.url_patterns, path, form, seen)
        elif "(?P<format>" not in path and form not in seen:
            seen.add(form)
            if not is_taken_by_another(path, entry.callback):
                yield {"path": path, "methods": django_methods(entry.callback)}


def flask_answers(view: Any, method: str) -> bool:
    """Tell a method that a rule lists and its MethodView has no function for."""
    owner = getattr(view, "view_class", None)
    if owner is None or method == "HEAD" or hasattr(owner, method.lower()):
        return True
    return not owner.dispatch_request.__module__.startswith("flask")


def flask_routes(app: Any) -> Iterator[Route]:
    """Leave out the OPTIONS that Flask answers by itself."""
    for rule in app.url_map.iter_rules():
        listed = set(rule.methods or ())
        if getattr(rule, "provide_automatic_options", False):
            listed.discard("OPTIONS")
        view = app.view_functions.get(rule.endpoint)
        methods = [method for method in listed if flask_answers(view, method)]
        if methods or not listed:
            yield {"path": rule.rule, "methods": sorted(methods)}


def starlette_routes(routes: Any, prefix: str) -> Iterator[Route]:
    """Follow mounts and included routers. What has no routes to show is a mount."""
    for route in routes:
        path = prefix + (getattr(route, "path", None) or "")
        if hasattr(route, "effective_route_contexts"):
            yield from starlette_routes(route.effective_route_contexts(), prefix)
        elif getattr(route, "endpoint", None):
            methods = getattr(route, "methods", None) or ()
            yield {"path": path, "methods": sorted(methods)}
        elif getattr(route, "routes", None):
            yield from starlette_routes(route.routes, path)
        elif type(getattr(route, "app", None)).__name__ != "StaticFiles" or path:
            yield {"path": path, "isMount": True}


def routes_of(module: str, name: str, more: str) -> Iterator[Route]:
    """Load the application, and ask its framework."""
    if module == "django":
        os.environ["DJANGO_SETTINGS_MODULE"] = name
        sys.path.insert(0, more)
        importlib.import_module("django").setup()
        resolver = importlib.import_module("django.urls").get_resolver()
        return django_routes(resolver.url_patterns, "", "", set())
    app = getattr(importlib.import_module(module), name)
    if more == "true":
        app = app()
    if hasattr(app, "url_map"):
        return flask_routes(app)
    return starlette_routes(app.routes, "")


if __name__ == "__main__":
    arguments, sys.argv = sys.argv[1:], sys.argv[:1]
    print("\n" + json.dumps(list(routes_of(*arguments))), flush=True)
    os._exit(0)  # The application may have started threads.
