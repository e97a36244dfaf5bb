#!/usr/bin/env bash
# Installs what the tests need and PyPI does not have: a browser, WordNet, spaCy's English model,
# gettext's tools and the XLIFF schemas.
# Usage: tests/prepare.sh PYTHON
set -euo pipefail
python=$1

apt_install() {
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

if ! command -v chromium >/dev/null; then
  # Ubuntu's package of that name is a snap, which Playwright cannot drive.
  if grep -qs '^ID=debian' /etc/os-release; then
    apt_install chromium fonts-dejavu-core
  else
    "$python" -m playwright install --with-deps chromium
  fi
fi

if [ ! -d /usr/share/wordnet ]; then
  if command -v apt-get >/dev/null; then
    apt_install wordnet-base
  else
    echo "WordNet comes from Debian's wordnet-base. Without it, the tests of the parser's corruptions are skipped."
  fi
fi

# Symfony's translation component ships the schemas that OASIS publishes.
if [ ! -d /usr/share/php/Symfony/Component/Translation ] || ! command -v msgfmt >/dev/null; then
  if command -v apt-get >/dev/null; then
    apt_install gettext php-symfony-translation
  else
    echo "Without Debian's gettext and php-symfony-translation, the tests that validate exports are skipped."
  fi
fi

packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
if [ ! -d "$packages/en_core_web_sm" ]; then
  if command -v micromamba >/dev/null; then
    prefix=$(mktemp -d)/parser
    micromamba create -q -y -p "$prefix" -c conda-forge --no-deps spacy-model-en_core_web_sm=3.8
    find "$prefix" -maxdepth 4 -type d -name 'en_core_web_sm*' -prune -exec cp -r {} "$packages" \;
  else
    "$python" -m spacy download en_core_web_sm
  fi
fi
