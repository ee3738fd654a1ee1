# shellcheck shell=bash
# Puts the .NET 10 SDK on the PATH, from conda-forge if the machine has none. Source it after scripts/lib.sh.
need_dotnet() {
    local prefix
    prefix=$(realpath -m "${CARGO_TARGET_DIR:-target}/dotnet")
    if [[ $(dotnet --version 2>/dev/null) != 10.* ]]; then
        if [[ ! -x $prefix/lib/dotnet/dotnet ]]; then
            command -v micromamba >/dev/null || fail "install the .NET 10 SDK, or micromamba to fetch it"
            micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge dotnet-sdk=10
        fi
        export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
    fi
    # A cached package of the same version would hide the one just packed.
    # shellcheck disable=SC2154 # scripts/lib.sh sets it.
    export NUGET_PACKAGES=$work/nuget DOTNET_CLI_HOME=$work
    export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    # No build server may outlive the script.
    export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 UseSharedCompilation=false
}
