# `just --list` shows these. Those that use OpenSpiel or a browser also need Python 3.11.

set positional-arguments

loa := "target/release/loa"
python := "target/venv/bin/python"
# A folder of real game records with an expected.csv. They belong to others, so they are not here.
records := env("LOA_RECORDS", "../shared/records")

# Run the tests of every crate
test:
    cargo test

# Build target/release/loa
build:
    cargo build --locked --release --bin loa

# Play the ladder that the README shows
demo: build
    {{ loa }} run experiments/round-robin.toml

[private]
venv:
    test -x {{ python }} || python3 -m venv target/venv
    {{ python }} -m pip install --quiet --disable-pip-version-check -r .ci/requirements.txt

# Check formatting, lints, documentation and types; `test-wheel` checks the types of what imports loa
lint: venv
    cargo fmt --all --check
    cargo clippy --locked --workspace --all-targets -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps
    {{ python }} -m ruff check .
    {{ python }} -m ruff format --check .
    git ls-files -z '*.py' ':!tests' ':!crates/python' ':!*/compare_python*.py' | xargs -0 {{ python }} -m mypy --strict --cache-dir target/mypy

# Check the public Rust and Python APIs, and the folders, commands and keys, against each release
compat *part: venv
    .ci/compat {{ python }} "$@"
    cargo test --test cli release_

# Have OpenSpiel check 2,000 games, solve every 4×4 position, and replay the real records if they are there
conformance: build venv
    {{ python }} experiments/openspiel/conformance.py {{ loa }}
    cargo test --test solver -- --ignored --nocapture
    if test -d {{ quote(records) }}; then \
        LOA_RECORDS={{ quote(records) }} cargo test --test cli -- --ignored real_records; \
    else echo "No real records were checked: set LOA_RECORDS to their folder."; fi

# Test the game viewer and the board in headless Chromium, the OpenSpiel scripts, and the positions under numpy
test-python: build venv
    LOA={{ loa }} {{ python }} -m pytest -q -p no:cacheprovider tests/python

# Build the Python packages into target/dist, and check and test them; `sdist` or `git` builds the wheel from that
test-wheel *source:
    .ci/wheel "$@"

# Write the licences of what the Python package bundles, after a change of dependencies
notices:
    python3 .ci/notices.py >crates/python/NOTICES

[private]
package: venv
    {{ python }} -m pip install --quiet --disable-pip-version-check ./crates/python

# Run the PyTorch examples: their test, then 15 minutes of AlphaZero on 6×6
alphazero *flags: package
    {{ python }} -m pip install --quiet --disable-pip-version-check torch safetensors
    {{ python }} -m pytest -q -p no:cacheprovider crates/python/tests/test_network.py
    {{ python }} crates/python/examples/alphazero.py "$@"

# Test `loa submit` against a private Slurm (needs root and Debian)
test-slurm: build
    .ci/slurm {{ loa }}

# Install from git and from the packaged crates, and run each
test-install *sources:
    .ci/install "$@"

# Type-check with the oldest Rust that is declared, and for Windows and Apple silicon (needs micromamba)
platforms:
    .ci/platforms compile

# Show that the aarch64 Linux build gives the same bytes, under qemu-user (needs micromamba and Debian)
test-arm: build
    .ci/platforms arm {{ loa }}

# Fuzz each reader of files, and the board's requests, for this many seconds (needs a C++ compiler)
fuzz seconds="180" *readers: build
    .ci/fuzz {{ loa }} "$@"

# Build release 2's program into target/release-2, for the matches against it
release-2:
    test -x target/release-2/bin/loa || \
        cargo install --locked --git "file://$PWD" --rev 6c90c14 --root target/release-2 loa

[private]
release-2-package:
    test -x target/venv-2/bin/loa || { python3 -m venv target/venv-2 && \
        target/venv-2/bin/pip install --quiet --disable-pip-version-check "git+file://$PWD@6c90c14#subdirectory=crates/python"; }

# Print the Python package's speeds as ratios to release 2's
compare-python *flags: package release-2-package
    {{ python }} experiments/scripts/compare_python_release.py target/venv-2/bin/python "$@"

# Print speeds as ratios to OpenSpiel's, and the Python package's to release 2's
compare *flags: build package release-2-package
    {{ python }} experiments/openspiel/compare.py {{ loa }} "$@"
    {{ python }} experiments/openspiel/compare_python.py "$@"
    {{ python }} experiments/scripts/compare_python_release.py target/venv-2/bin/python "$@"

# Run, resume and report on a million games, and fit two million positions
scale: build
    python3 experiments/scripts/scale.py

# Measure what self-play spends on recording, and its memory over ten million positions
selfplay-costs: build
    python3 experiments/scripts/selfplay_costs.py

# Play the committed results again and compare; `just reproduce quick` samples the long ones
reproduce extent="all": build
    .ci/reproduce {{ loa }} "$1"

# Play every study into results/reference: about three hours, with nothing else running
studies: build venv release-2
    PATH="$PWD/target/venv/bin:$PATH" experiments/studies/all {{ loa }}

# Time how far the searchers overrun `movetime`
overrun: build
    python3 experiments/scripts/overrun.py {{ loa }}

# Time how soon the browser's board shows a move while an agent thinks
board-latency *flags: build venv
    {{ python }} experiments/scripts/board_latency.py {{ loa }} "$@"

# Fit the `default` weights again, which gives the same bytes
default-weights: build
    {{ loa }} tune experiments/tune-weights.toml --fresh
    cp results/tune-weights/weights.toml crates/agents/weights/default.toml

# Train the `default` network again, which gives the same bytes
default-network: build
    {{ loa }} train experiments/train-default.toml
    cp results/train-default/network.safetensors crates/agents/networks/default.safetensors

# Train the `second` network again, which gives the same bytes
second-network: build
    {{ loa }} train experiments/train-second.toml
    cp results/train-second/network.safetensors crates/agents/networks/second.safetensors

# Compare three ways to learn a network over three seeds, and keep the tables and the figure
recipes: build
    {{ loa }} train experiments/studies/recipes.toml
    mkdir -p results/reference/recipes/charts
    cp results/recipes/*.csv results/reference/recipes
    cp results/recipes/charts/elo-by-round.png results/reference/recipes/charts

# Solve 6×6 on one thread under two rules, verify both proofs, and compare with the committed results
solve-6x6: build
    for rules in tournament standard; do \
        {{ loa }} solve --layout 6x6 --rules $rules --threads 1 --memory 16000 --out results/solve-6x6-$rules && \
        {{ loa }} verify results/solve-6x6-$rules && \
        cmp results/solve-6x6-$rules/solutions.csv results/reference/solve-6x6-$rules/solutions.csv || exit; \
    done

# Make the problem set again, which gives the same bytes
problem-set: build
    {{ loa }} selfplay alphabeta:network=default,policy_depth=2,nodes=10000 --games 1000 --plies 4 --seed 15 --out results/problem-games
    cargo run --locked --release --example problems -- results/problem-games/games.csv >results/problems.epd
    cp results/problems.epd experiments/problems.epd

# Measure how far the agents are from perfect play, on 5×5 and on 6×6: about five CPU minutes
perfect-play: build
    experiments/scripts/perfect_play {{ loa }}

# Measure what each of the solver's techniques is worth, and set it against `alphabeta`
solver-costs *flags: build
    python3 experiments/scripts/solver_costs.py {{ loa }} "$@"

# Write docs/parameters.md from the code
parameters:
    LOA_WRITE_PARAMETERS=1 cargo test --test cli the_parameter_reference

# Set an adaptive schedule against the round-robin, on a ladder of ten agents
adaptive seeds="20":
    cargo run --locked --release --example adaptive -- "$1" experiments/studies/ladder.toml

# Measure what adjudication and an even book save
savings: build
    python3 experiments/scripts/savings.py {{ loa }}

# Check that the 95% intervals cover 92% to 98% of seeds, on real games
coverage seeds="200":
    cargo run --locked --release --example coverage -- "$1" experiments/coverage/*.toml

# Set formulas and an outsider's playout against the built-in search, for speed
search-speed:
    cargo run --locked --release --example search_speed

# Count the move categories again, which gives the same bytes
move-categories:
    LOA_WRITE_CATEGORIES=1 cargo test -p loa-agents --lib -- --ignored count_the_move_categories

# Have mctx make the searches that Gumbel's is held to
gumbel-reference: venv
    {{ python }} -m pip install --quiet --disable-pip-version-check mctx==0.0.71
    {{ python }} experiments/scripts/gumbel_reference.py >crates/agents/tests/agents/data/mctx.csv

# Check the same of the intervals over a training's seeds, on real, tiny trainings
seed-coverage seeds="200":
    cargo run --locked --release --example seed_coverage -- "$1" experiments/coverage/trainings/*.toml
