"""usage: ./dev bench [NAME...]. Runs the named benchmarks, or all, and exits with 1 if a target is missed."""
import importlib
import sys

NAMES = ["runtime", "reaction", "crashes", "archive", "windows", "health", "review", "objects", "sight", "search", "privacy", "stations", "people", "page", "offsite", "cameras"]

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(NAMES):
        sys.exit(f"The benchmarks are: {', '.join(NAMES)}")
    results = [importlib.import_module(name).run() for name in sys.argv[1:] or NAMES]
    sys.exit(0 if all(results) else 1)
