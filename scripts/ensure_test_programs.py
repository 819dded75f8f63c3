"""Install the programs that the tests run. Root gets the system's packages; anyone else gets Playwright's Chromium."""

import os
import shutil
import subprocess
import sys

PACKAGES = {"chromium": "chromium", "haproxy": "haproxy", "ip": "iproute2", "strace": "strace"}

if __name__ == "__main__":
    missing = [package for program, package in PACKAGES.items() if not shutil.which(program)]
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"])
        subprocess.run(["apt-get", "install", "-y", "-qq", *missing], stdout=subprocess.DEVNULL)
    if not shutil.which("chromium"):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
