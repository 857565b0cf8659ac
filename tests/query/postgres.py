"""A throwaway PostgreSQL server that listens only on a socket in a private folder."""
import contextlib
import glob
import os
import shutil
import signal
import subprocess
import tempfile
import time

SETTINGS = ["listen_addresses=", "fsync=off", "jit=off", "max_parallel_workers_per_gather=0", "autovacuum=off",
            "statement_timeout=3s", "work_mem=64MB", "log_min_messages=panic", "timezone=UTC"]


def find_programs():
    """The folder of Debian's newest server, or None."""
    found = glob.glob("/usr/lib/postgresql/*/bin/initdb")
    return os.path.dirname(max(found, key=lambda path: float(path.split("/")[4]))) if found else None


@contextlib.contextmanager
def running(programs):
    """Yields the command of a psql that is connected to it. PostgreSQL refuses to run as root."""
    with tempfile.TemporaryDirectory(prefix="colonnade-postgres-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.getuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        subprocess.run([f"{programs}/initdb", "-D", "data", "-U", "judge", "-A", "trust", "-E", "UTF8", "--locale=C",
                        "--no-sync"], check=True, **options)
        settings = [word for setting in SETTINGS for word in ("-c", setting)]
        server = subprocess.Popen([f"{programs}/postgres", "-D", "data", "-k", folder, "-p", "5432", *settings],
                                  stderr=subprocess.DEVNULL, **options)
        address = ["-d", f"host={folder} hostaddr='' port=5432 user=judge dbname=postgres client_encoding=UTF8"]
        try:
            while subprocess.run([f"{programs}/pg_isready", "-q", *address]).returncode:
                if server.poll() is not None:
                    raise RuntimeError("PostgreSQL did not start")
                time.sleep(0.05)
            yield [f"{programs}/psql", "-X", "-q", *address]
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()
