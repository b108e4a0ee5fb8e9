"""Follows the tutorials as a reader would, with a kiln that is installed from a build folder.

    follow.py BUILD_FOLDER [FOLDER_FOR_PICTURES]

It saves each file that a page gives, runs each command, and looks for each line of output that the page shows. A
command that opens a window must draw a picture, and end with status 0 when it is closed. It ends with 77 if there is no
X server to run them in.
"""

import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["first-pack", "character", "first-level"]
BLOCK = re.compile(r"(?:(Save this as|Add this to) `([^`]+)`:\s+)?^```(\w+)\n(.*?)^```$", re.M | re.S)


def colours_in(screen):
    """Counts the colours of every 97th pixel of an XWD file."""
    data = screen.read_bytes()
    header = struct.unpack_from(">25I", data)
    pixels = data[header[0] + 12 * header[19] :]
    return len({pixels[at : at + 3] for at in range(0, len(pixels), 4 * 97)})


def run_window(command, screen, pictures):
    with subprocess.Popen(["bash", "-c", command], stdout=subprocess.PIPE, text=True) as program:
        try:
            deadline = time.monotonic() + 120
            while colours_in(screen) < 100:
                assert program.poll() is None, "it ended before it drew"
                assert time.monotonic() < deadline, "it drew nothing"
                time.sleep(0.2)
            # Twelve frames are enough for a stride, however slow they are.
            for _ in range(12):
                shown, deadline = screen.read_bytes(), time.monotonic() + 5
                while screen.read_bytes() == shown and time.monotonic() < deadline:
                    time.sleep(0.05)
                if time.monotonic() >= deadline:
                    break
                time.sleep(0.15)
            if pictures:
                shutil.copy(screen, pictures / (re.sub(r"\W+", "-", command.split("#")[0].strip()) + ".xwd"))
            key = "ctrl+q" if command.startswith("kiln edit") else "Escape"
            subprocess.run(["xdotool", "mousemove", "640", "100", "key", key], check=True)
            output = program.communicate(timeout=60)[0]
        finally:
            program.kill()
    assert program.returncode == 0, f"its status is {program.returncode}"
    return output


def follow(page, screen, pictures):
    output = ""
    for verb, name, language, text in BLOCK.findall(page.read_text()):
        if name:
            with open(name, "w" if verb == "Save this as" else "a") as file:
                file.write(text)
        elif language == "text":
            for line in text.splitlines():
                assert line in output, f"{line!r} is not in {output!r}"
        else:
            assert language == "sh", f"nothing says what to do with:\n{text}"
            for command in text.splitlines():
                print("$", command, flush=True)
                if command.endswith("# opens a window"):
                    output = run_window(command, screen, pictures)
                else:
                    done = subprocess.run(["bash", "-ec", command], stdout=subprocess.PIPE, text=True, check=False)
                    output = done.stdout
                    assert done.returncode == 0, output


def main():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("SKIPPED: Xvfb or xdotool is missing")
        return 77
    built = Path(sys.argv[1]).resolve()
    pictures = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else None
    with tempfile.TemporaryDirectory() as work:
        subprocess.run(["cmake", "--install", built, "--prefix", f"{work}/kiln"], stdout=subprocess.DEVNULL, check=True)
        server_command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x800x24",
            "-fbdir",
            work,
            "-nolisten",
            "tcp",
            "-noreset",
        ]
        with subprocess.Popen(server_command, stdout=subprocess.PIPE, text=True) as server:
            try:
                os.environ.pop("WAYLAND_DISPLAY", None)
                os.environ.update(
                    DISPLAY=":" + server.stdout.readline().strip(),
                    KILN=f"{work}/kiln",
                    KILN_SOURCES=str(ROOT),
                    PATH=f"{work}/kiln/bin:{os.environ['PATH']}",
                )
                os.mkdir(f"{work}/game")
                os.chdir(f"{work}/game")
                for name in PAGES:
                    follow(ROOT / "docs/tutorials" / f"{name}.md", Path(work, "Xvfb_screen0"), pictures)
                if pictures:
                    shutil.copy("clips.png", pictures)
            finally:
                server.terminate()
                os.chdir(ROOT)
    return 0


if __name__ == "__main__":
    sys.exit(main())
