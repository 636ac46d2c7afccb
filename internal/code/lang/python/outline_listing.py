"""Print an application's routes as one line of JSON.

The arguments are "django", a settings module and its folder; or a module, the
name of an application in it, and whether that is a function which makes one.
"""

from __future__ import annotations

import importlib
import json
import os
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


def django_routes(patterns: Any, prefix: str) -> Iterator[Route]:
    """Give each path as a regular expression, without the copies for .json."""
    for entry in patterns:
        path = prefix + entry.pattern.regex.pattern.lstrip("^")
        if hasattr(entry, "url_patterns"):
            yield from django_routes(entry.url_patterns, path)
        elif "(?P<format>" not in path:
            yield {"path": path, "methods": django_methods(entry.callback)}


def flask_routes(app: Any) -> Iterator[Route]:
    """Leave out the OPTIONS that Flask answers by itself."""
    for rule in app.url_map.iter_rules():
        methods = set(rule.methods or ())
        if getattr(rule, "provide_automatic_options", False):
            methods.discard("OPTIONS")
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
        return django_routes(resolver.url_patterns, "")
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
