"""A plugin for pytest and for tox, which find it by the entry points beside it. See listen/protocol.ts."""

import json
import os
import sys
import time

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HERE)
INSIDE_RUNNER = os.path.basename(os.path.dirname(FOLDER)).replace("-", "_") + "_inside"
GRAVITY = ["passed", "skipped", "error", "failed"]
NO_TESTS_COLLECTED = 5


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
        selection = os.path.join(FOLDER, "selection.json")
        if os.path.exists(selection):
            with open(selection, encoding="utf-8") as file:
                self.select(json.load(file)["pytest"])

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
        self.report = os.path.join(FOLDER, "heard", "%d-%d" % (time.time() * 1000, os.getpid()))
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
        if GRAVITY.index(outcome) <= GRAVITY.index(test["outcome"]):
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
