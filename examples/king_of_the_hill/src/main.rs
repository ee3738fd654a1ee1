fn main() -> std::process::ExitCode {
    gavel::run_with(std::env::args_os(), king_of_the_hill::modes())
}
