fn main() -> std::process::ExitCode {
    gavel::run(std::env::args_os())
}
