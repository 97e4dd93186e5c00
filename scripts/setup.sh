# Shared by the scripts beside it, which source it from the project's root.

# Install Debian packages if that takes no password. Fails otherwise.
apt_install() {
    command -v apt-get >/dev/null || return 1
    sudo=
    if [ "$(id -u)" -ne 0 ]; then
        sudo -n true 2>/dev/null || return 1
        sudo="sudo -n"
    fi
    echo "Installing $* ..." >&2
    $sudo apt-get update -qq >/dev/null || true
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "$@" \
        </dev/null >/dev/null
}

need_gnubg() {
    if command -v gnubg >/dev/null || [ -x /usr/games/gnubg ] || apt_install gnubg; then
        return 0
    fi
    echo "GNU Backgammon is missing, so going on without PR and luck." >&2
    echo "To get it: sudo apt-get install gnubg" >&2
}

# Make .venv and install the project into it. The argument is pip's: . or .[dev]
need_environment() {
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        python=
        for candidate in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11; do
            if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
                python=$candidate
                break
            fi
        done
        if [ -z "$python" ]; then
            echo "Python 3.11 or later is needed. If it is not python3, set PYTHON to it." >&2
            exit 1
        fi
        package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        if ! "$python" -c 'import ensurepip' 2>/dev/null && ! apt_install "$package"; then
            echo "Python cannot make an environment. Run: sudo apt-get install $package" >&2
            exit 1
        fi
        "$python" -m venv --clear .venv
    fi
    stamp=".venv/installed-$({ echo "$1" "$PWD"; cat pyproject.toml; } | cksum | cut -d' ' -f1)"
    if [ ! -e "$stamp" ]; then
        echo "Installing pipeline into .venv ..." >&2
        .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable "$1"
        .venv/bin/python -m compileall -q parsers pipeline
        touch "$stamp"
    fi
}
