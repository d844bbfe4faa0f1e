# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# Installs those of the named packages that are missing, as root or through sudo.
install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. Assuming that you have the equivalents of: ${missing[*]}" >&2
        return 0
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Install these packages as root, then try again: ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs a C compiler and the C library, which some crates need and `cortado native` links with (libc6-dev has
# libc.a), a JDK unless JAVA_HOME names one, and any further packages.
install_toolchain() {
    local packages=(gcc libc6-dev "$@")
    if [[ -z ${JAVA_HOME:-} ]]; then
        # Debian 13 no longer has JDK 17.
        if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
            packages+=(openjdk-17-jdk-headless)
        elif ! command -v javac >/dev/null; then
            packages+=(default-jdk-headless)
        fi
    fi
    install_packages "${packages[@]}"
}

# Installs what it takes to build and run executables for both ARM targets. The host's own needs no cross compiler.
install_cross_toolchains() {
    local packages=(qemu-user) host triple
    host=$(rustc -vV | sed -n 's/^host: //p')
    [[ $host == aarch64-* ]] || packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
    [[ $host == armv7-* ]] || packages+=(gcc-arm-linux-gnueabihf libc6-dev-armhf-cross)
    install_packages "${packages[@]}"
    for triple in aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf; do
        [[ -d $(rustc --print target-libdir --target "$triple") ]] && continue
        if ! command -v rustup >/dev/null; then
            echo "Install Rust's standard library for $triple, then try again: rustup target add $triple" >&2
            return 1
        fi
        rustup target add "$triple"
    done
}

# Installs the Kotlin compiler from conda-forge, where `bench/workload` does, unless KOTLIN_HOME names one.
install_kotlin() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cortado-workloads/kotlin
    [[ -n ${KOTLIN_HOME:-} || -f $prefix/libexec/kotlin/lib/kotlin-compiler.jar ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or set KOTLIN_HOME to Kotlin 2.3, then try again" >&2
        return 1
    fi
    echo "Installing the Kotlin compiler" >&2
    micromamba create -qy --no-deps -p "$prefix" -c conda-forge kotlin=2.3.20
}

# Installs what `tests/art/verify` is built from, and the other tools that read DEX.
install_android_tools() {
    install_packages android-libart dexdump enjarify g++ libasm-java libsmali-java openjdk-17-jdk-headless python3
}

# Installs JDK 25 from conda-forge, unless the system has it or JAVA25_HOME names one. Backports are compared with it.
install_jdk25() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cortado-workloads/jdk25
    [[ -n ${JAVA25_HOME:-} || -x $prefix/lib/jvm/bin/java ]] && return 0
    compgen -G '/usr/lib/jvm/*-25-*/bin/java' >/dev/null && return 0
    echo "Installing JDK 25" >&2
    micromamba create -qy -p "$prefix" -c conda-forge openjdk=25
}

# Prints the home of Gradle: GRADLE_HOME, or else that of version 9 from conda-forge, which it installs on first use.
gradle_home() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cortado-workloads/gradle
    local home=${GRADLE_HOME:-$prefix/share/gradle-9.3.1}
    if [[ ! -d $home/lib/plugins && -z ${GRADLE_HOME:-} ]] && command -v micromamba >/dev/null; then
        echo "Installing Gradle" >&2
        micromamba create -qy --no-deps -p "$prefix" -c conda-forge gradle=9.3.1 >&2
    fi
    if [[ ! -d $home/lib/plugins ]]; then
        echo "Install micromamba, or set GRADLE_HOME to Gradle 9, then try again" >&2
        return 1
    fi
    realpath "$home"
}

bazel_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cortado-workloads/bazel

# Installs Bazel 9 from conda-forge, unless BAZEL names one.
install_bazel() {
    [[ -n ${BAZEL:-} || -x $bazel_prefix/bin/bazel-real ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or set BAZEL to the path of Bazel 9, then try again" >&2
        return 1
    fi
    echo "Installing Bazel" >&2
    micromamba create -qy -p "$bazel_prefix" -c conda-forge bazel=9.0.0 >&2
}

run_bazel() {
    install_bazel || return
    if [[ -n ${BAZEL:-} ]]; then
        "$BAZEL" "$@"
    else
        # The package's own script starts no server. What Bazel unpacks finds its libraries only from this folder.
        "$bazel_prefix/bin/bazel-real" --output_user_root="$bazel_prefix/share/bazel" \
            --server_javabase="$bazel_prefix/lib/jvm" "$@"
    fi
}
