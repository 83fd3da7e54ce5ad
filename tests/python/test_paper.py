"""`--paper` in a real LaTeX. It needs pdflatex with booktabs, and Poppler's pdffonts."""

import shutil
import subprocess

import pytest
from conftest import ROOT

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdffonts")),
    reason="needs pdflatex and pdffonts",
)
# Two columns of 3.25 inches, on pages that are tall enough for any table.
PREAMBLE = r"""
\documentclass[twocolumn]{article}
\usepackage[paperheight=100in,textheight=98in,textwidth=6.875in,columnsep=0.375in]{geometry}
\usepackage{graphicx,booktabs}
\pdfminorversion=5
\setlength{\parindent}{0pt}
\raggedbottom
"""
NAMES = ["MMM_WWW=MMM_WWW & 100% MWMWMWMWMWMWMWMW", "mcts:nodes=16000,preset=textbook,solver=true"]


def test_outlines_at_9_pt_compile_with_no_warning_and_only_type_1_fonts(loa, tmp_path):
    games = [f'"{NAMES[0]}","{NAMES[1]}",{winner}' for winner in ["black", "white"] * 9]
    (tmp_path / "long.csv").write_text("\n".join(["black,white,winner", *games]))
    body = []
    for out, source in [("long", "long.csv"), ("scaling", ROOT / "results/reference/scaling")]:
        command = [loa, "report", source, "--out", out, "--paper", "--outline", "--font-size", "9"]
        done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        assert "wider than the column" not in done.stderr
        paper = tmp_path / out / "paper"
        body += [rf"\includegraphics{{{out}/paper/{it.name}}}\par" for it in paper.glob("*.pdf")]
        body += [rf"\input{{{out}/paper/{it.name}}}\par" for it in paper.glob("*.tex")]
    assert len(body) > 20
    document = [PREAMBLE, r"\begin{document}", *body, r"\end{document}"]
    (tmp_path / "paper.tex").write_text("\n".join(document))
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True)

    log = (tmp_path / "paper.log").read_text(errors="replace").splitlines()
    assert [line for line in log if "warning" in line.lower() or "Overfull" in line] == []
    fonts = subprocess.check_output(["pdffonts", "paper.pdf"], cwd=tmp_path, text=True)
    assert all(" Type 1 " in font for font in fonts.splitlines()[2:])
    assert "CMR9" in fonts and "CMR8" not in fonts
