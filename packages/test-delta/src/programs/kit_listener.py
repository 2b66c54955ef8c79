"""A plugin for pytest and for tox, which find it by the entry points beside it. See listen/protocol.ts."""

import contextlib
import dis
import json
import os
import sys
import threading
import time

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HERE)
INSIDE_RUNNER = os.path.basename(os.path.dirname(FOLDER)).replace("-", "_") + "_inside"
SEVERITY = ["passed", "skipped", "error", "failed"]
NO_TESTS_COLLECTED = 5


def leave_coverage():
    """Under `coverage run`, the line that loads this code is measured. Its file will be gone when the data is read."""
    with contextlib.suppress(KeyError, AttributeError):
        sys.modules["coverage"].Coverage.current()._collector.data.pop(os.path.realpath(__file__))


leave_coverage()


def read_selection():
    try:
        with open(os.path.join(FOLDER, "selection.json"), encoding="utf-8") as file:
            return json.load(file)
    except FileNotFoundError:
        return None


class Recorder:
    """Which of the watched lines each test runs, and which of the watched files it opens."""

    def __init__(self, watched):
        self.watched = {path: set(lines) for path, lines in watched.items()}
        self.unwatched = set()
        self.spans = {}
        self.lines = {}
        self.opened = set()
        sys.addaudithook(self.on_audit)
        self.resume()

    def resume(self):
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)

    def on_audit(self, event, args):
        if event == "open" and isinstance(args[0], (str, os.PathLike)) and os.path.abspath(args[0]) in self.watched:
            self.opened.add(os.path.abspath(args[0]))

    def spans_of(self, code):
        """A line that Python never reports, as in a signature or a long string, runs with the last that it does."""
        path = os.path.realpath(code.co_filename)
        wanted = self.watched.get(path)
        if not wanted:
            self.unwatched.add(code.co_filename)
            return None
        inner = [each for each in code.co_consts if hasattr(each, "co_code") and not each.co_name.startswith("<")]
        starts = sorted({code.co_firstlineno} | {line for _, line in dis.findlinestarts(code) if line})
        of_inner = {each.co_firstlineno for each in inner}
        ends = starts[1:] + [starts[-1] + 1]
        spans = {
            start: wanted.intersection(range(start, start + 1 if start in of_inner else end))
            for start, end in zip(starts, ends)
        }
        return (path, spans, set().union(*spans.values())) if any(spans.values()) else None

    def on_call(self, frame, _event, _arg):
        code = frame.f_code
        if code.co_filename in self.unwatched:
            return None
        key = (code.co_filename, code.co_firstlineno, code.co_name)
        if key not in self.spans:
            self.spans[key] = self.spans_of(code)
        if self.spans[key] is None:
            return None
        path, spans, wanted = self.spans[key]

        def on_line(frame, _event, _arg):
            seen = self.lines.setdefault(path, set())
            seen.update(spans.get(frame.f_lineno, ()))
            frame.f_trace_lines = not seen.issuperset(wanted)
            return on_line

        self.lines.setdefault(path, set()).update(spans[code.co_firstlineno])
        return on_line

    def record(self, test=None):
        lines, opened, self.lines, self.opened = self.lines, self.opened, {}, set()
        covered = {"lines": {path: sorted(each) for path, each in list(lines.items())}, "opened": sorted(opened)}
        with open(os.path.join(FOLDER, "reports", "%d.coverage" % os.getpid()), "a") as file:
            file.write(json.dumps(dict(covered, test=test) if test else covered) + "\n")
        # pytest-cov puts its own tracer in.
        self.resume()


SELECTION = None if os.environ.get(INSIDE_RUNNER) else read_selection()
# From now on, since a conftest.py may import the watched files.
RECORDER = Recorder(SELECTION["watched"]) if SELECTION and SELECTION.get("watched") else None


def marked(project, **options):
    """As the hookimpl of pytest or of tox. Each of them may be the only one that is installed."""

    def mark(hook):
        setattr(hook, project + "_impl", options)
        return hook

    return mark


@marked("tox")
def tox_before_run_commands(tox_env):
    # tox passes on only the variables that it knows.
    env = tox_env.environment_variables
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), HERE]))


@marked("pytest", hookwrapper=True)
def pytest_cmdline_main(config):
    option = config.option
    is_heard = not (os.environ.get(INSIDE_RUNNER) or option.collectonly or option.help or option.version)
    if is_heard:
        config.pluginmanager.register(Listener(config))
        # A pytest that a test starts may have a path of its own, and would not find this file.
        if "PYTEST_PLUGINS" in os.environ:
            os.environ["PYTEST_PLUGINS"] = ",".join(each for each in os.environ["PYTEST_PLUGINS"].split(",") if each != __name__)
        os.environ[INSIDE_RUNNER] = "1"
    yield
    if is_heard:
        os.environ.pop(INSIDE_RUNNER, None)


def launch_of(config):
    args = [str(arg) for arg in config.invocation_params.args]
    is_script = os.path.basename(sys.argv[0]) in ("pytest", "py.test")
    start = [sys.executable, os.path.abspath(sys.argv[0])] if is_script else [sys.executable, "-m", "pytest"]
    options = list(reversed(args))
    for path in config.option.file_or_dir or []:
        if path in options:
            options.remove(path)
    cwd = str(config.invocation_params.dir)
    env = dict(os.environ)
    return {"runner": "pytest", "words": start + args, "cwd": cwd, "root": cwd, "env": env, "options": options[::-1]}


class Listener:
    def __init__(self, config):
        self.config = config
        self.launch = launch_of(config)
        self.paths = {}
        self.tests = {}
        self.chosen = None
        if SELECTION:
            self.select(SELECTION["pytest"])

    def select(self, ids):
        config = self.config
        places = [self.launch["cwd"]] + [os.path.abspath(arg.split("::")[0]) for arg in config.args]
        files = dict.fromkeys(each.split("::")[0] for each in ids)
        own = [file for file in files if os.path.exists(file) and any((file + "/").startswith(at + "/") for at in places)]
        self.chosen = set(ids)
        self.has_files = bool(own)
        config.args = own or config.args
        # xdist's workers would run everything, and a few tests reach no threshold of coverage.
        settings = dict(maxfail=0, lf=False, pyargs=False, continue_on_collection_errors=True)
        settings.update(numprocesses=0, dist="no", tx=[], cov_fail_under=0)
        for options in (config.option, config.known_args_namespace):
            for name, value in settings.items():
                if hasattr(options, name):
                    setattr(options, name, value)

    def id_of(self, nodeid):
        file, colons, rest = nodeid.partition("::")
        return self.paths.get(nodeid, os.path.join(str(self.config.rootdir), file)) + colons + rest

    def is_chosen(self, item):
        parts = self.id_of(item.nodeid).split("::")
        owners = ["::".join(parts[: i + 1]) for i in range(len(parts))]
        return any(each in self.chosen or each.split("[")[0] in self.chosen for each in owners)

    def pytest_sessionstart(self):
        self.report = os.path.join(FOLDER, "reports", "%d-%d" % (time.time() * 1000, os.getpid()))
        with open(self.report + ".launch", "w") as file:
            json.dump(self.launch, file)

    def pytest_collection(self, session):
        if self.chosen is not None and not self.has_files:
            session.items = []
            return True

    def pytest_itemcollected(self, item):
        self.paths[item.nodeid] = str(getattr(item, "path", None) or item.fspath)

    def pytest_collection_modifyitems(self, items):
        if self.chosen is not None:
            items[:] = filter(self.is_chosen, items)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.note(report, "error" if report.failed else "skipped")

    def pytest_runtest_logstart(self):
        if RECORDER:
            RECORDER.record()

    def pytest_runtest_logfinish(self, nodeid):
        if RECORDER:
            RECORDER.record(self.id_of(nodeid))

    def pytest_runtest_logreport(self, report):
        if report.outcome == "rerun":
            self.tests[self.id_of(report.nodeid)] = {"outcome": "passed", "flaky": True}
        elif report.failed:
            self.note(report, "failed" if report.when == "call" else "error")
        # A subtest has a context. That it passed or was skipped says nothing of its test.
        elif (report.skipped or report.when == "call") and not hasattr(report, "context"):
            self.note(report, report.outcome)

    def note(self, report, outcome):
        test = self.tests.setdefault(self.id_of(report.nodeid), {"outcome": "passed"})
        if SEVERITY.index(outcome) <= SEVERITY.index(test["outcome"]):
            return
        test["outcome"] = outcome
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            test["message"] = crash.message if crash and outcome == "failed" else ""
            test["trace"] = str(report.longrepr)
            test["output"] = "".join(text for _, text in report.sections)

    def pytest_sessionfinish(self, session, exitstatus):
        if self.chosen is not None and exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0
        tests = [dict(test, id=name) for name, test in self.tests.items()]
        with open(self.report, "w") as file:
            json.dump({"exitCode": int(exitstatus), "tests": tests}, file)
