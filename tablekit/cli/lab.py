"""`tablekit lab`: a copy of the course to work in, opened in JupyterLab."""

import os
import sysconfig
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from tablekit.course import MASTERS, NOTEBOOKS, copy_missing

TOUR = "00-tour.ipynb"
# Jupyter's flags that take a value, which would otherwise be read as the folder.
VALUED = ("browser", "certfile", "config", "ip", "keyfile", "log-level", "port", "port-retries", "sock", "sock-mode")


def add_arguments(parser: ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.epilog = "Other flags go to JupyterLab, such as --no-browser or --port=8890."
    parser.add_argument("dir", nargs="?", type=Path, help="default: tablekit-course, or tablekit-solutions")
    parser.add_argument("--solutions", action="store_true", help="copy the teacher's edition, with the solutions")
    for flag in VALUED:
        parser.add_argument(f"--{flag}", dest=flag, help=SUPPRESS)


def run(args: Namespace) -> int:
    flags = [*args.rest, *(f"--{flag}={value}" for flag in VALUED if (value := getattr(args, flag)) is not None)]
    for flag in args.rest:
        if not flag.startswith("-") or ("." in flag and "=" not in flag):
            raise ValueError(f"can't place {flag!r}: give one folder, and write Jupyter's settings as --name=value")
    folder = (args.dir or Path("tablekit-solutions" if args.solutions else "tablekit-course")).expanduser().resolve()
    copied, changed = copy_course(folder, solutions=args.solutions)
    print(f"Copied {len(copied)} files to {folder}")
    if changed:
        print(f"Kept as they are, though the course's differ: {', '.join(path.name for path in changed)}")
        print("For a fresh copy of one, rename it and run this again; or name another folder.")
    _trust([path for path in copied if path.suffix == ".ipynb"])
    _launch(folder, flags)
    return 0


def copy_course(folder: Path, *, solutions: bool = False) -> tuple[list[Path], list[Path]]:
    """Copy what the folder lacks. Returns the new files, and those left alone that differ from ours."""
    edition = NOTEBOOKS if solutions else NOTEBOOKS / "students"
    if not (edition / TOUR).is_file():
        raise ValueError(f"this installation has no course in {edition}; install tablekit again")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; name a folder")
    lessons = sorted(path for path in edition.iterdir() if path.suffix in (".ipynb", ".md"))
    copied = []
    changed = []
    for sources, place in (lessons, folder), (sorted(MASTERS.glob("*.replay")), folder / "replays"):
        copied += copy_missing(sources, place)
        copies = {place / source.name: source.read_bytes() for source in sources}
        changed += [copy for copy, ours in copies.items() if not copy.is_file() or copy.read_bytes() != ours]
    return copied, changed


def _trust(notebooks: list[Path]) -> None:
    """Sign our own fresh copies, or JupyterLab strips the styles from their saved tables."""
    import nbformat
    from jupyter_core.paths import jupyter_data_dir
    from nbformat.sign import NotebookNotary

    Path(jupyter_data_dir()).mkdir(mode=0o700, parents=True, exist_ok=True)
    notary = NotebookNotary(data_dir=jupyter_data_dir())  # Without it, a whole app starts and resets all logging.
    for path in notebooks:
        notary.sign(nbformat.reads(path.read_text(encoding="utf-8"), nbformat.NO_CONVERT))
    notary.store.close()


def _launch(folder: Path, flags: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    # Terminals and kernels find this `tablekit`, even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    settings = {"--ServerApp.root_dir": folder, "--LabApp.default_url": f"/lab/tree/{TOUR}"}
    if os.name == "posix":  # Jupyter would start a login shell, which resets the PATH.
        settings["--ServerApp.terminado_settings"] = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    given = {flag.partition("=")[0] for flag in flags}
    ours = [f"{name}={value}" for name, value in settings.items() if name not in given]
    # Containers often have no other user.
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in given:
        ours.append("--allow-root")
    LabApp.launch_instance([*ours, *flags])
