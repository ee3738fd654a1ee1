# shellcheck shell=bash
# Builds for Windows on Linux, and runs the result under Wine. Source it after lib.sh.
windows=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32

# cargo_for_windows COMMAND ARGUMENTS...: cross-compiles, installing what that needs.
cargo_for_windows() {
    need_compilers
    command -v $mingw-g++ >/dev/null ||
        install_packages gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32
    [[ -d $(rustc --print target-libdir --target $windows) ]] || rustup target add $windows
    # MinGW's linker is slow with debug information.
    CARGO_PROFILE_DEV_DEBUG=false cargo "$1" --locked --target $windows "${@:2}"
}

# Fails if one of these Windows binaries needs a DLL that comes with MinGW.
check_imports() {
    local imports
    imports=$($mingw-objdump -p "$@")
    if grep -i 'DLL Name: lib' <<<"$imports" >&2; then fail "Windows does not have these DLLs"; fi
}

# need_wine NAME: has `wine` use the checkout's prefix of this name, and makes that if it is missing.
need_wine() {
    command -v wine >/dev/null || install_packages wine wine64
    WINEPREFIX=$(realpath -m "${CARGO_TARGET_DIR:-target}/wine-$1")
    export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    [[ -e $WINEPREFIX/system.reg ]] || wine wineboot --init >/dev/null 2>&1

    # Rust takes its random numbers from this DLL, which Windows 10 has and Wine 8 lacks.
    local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $random ]] || $mingw-gcc -shared -x c - -o "$random" -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
C
}
