@tool
extends Node
## Runs a program without blocking the editor. Freeing the node ends it.

## From either of its streams.
signal line_written(line: String)
signal exited(code: int)

const NEWLINE: int = 10
const CHUNK_BYTES: int = 4096

var _pid: int = -1
## What each stream has written since its last whole line.
var _unread: Dictionary[FileAccess, PackedByteArray] = {}


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	if not is_running():
		return
	# Asked first, so that its last words are read.
	var has_ended: bool = not OS.is_process_running(_pid)
	for pipe: FileAccess in _unread.keys():
		_read(pipe)
	if has_ended and is_running():
		_finish(OS.get_process_exit_code(_pid))


func start(program: String, arguments: PackedStringArray) -> bool:
	stop()
	var started: Dictionary = OS.execute_with_pipe(program, arguments, false)
	if started:
		_pid = started.pid
		_unread = {started.stdio: PackedByteArray(), started.stderr: PackedByteArray()}
	return is_running()


func stop() -> void:
	if is_running():
		if OS.is_process_running(_pid):
			OS.kill(_pid)
		_finish(-1)


func is_running() -> bool:
	return _pid >= 0


func _finish(code: int) -> void:
	_pid = -1
	_unread.clear()
	exited.emit(code)


func _read(pipe: FileAccess) -> void:
	if pipe not in _unread:
		return
	var bytes: PackedByteArray = _unread[pipe]
	var chunk: PackedByteArray = pipe.get_buffer(CHUNK_BYTES)
	while chunk:
		bytes.append_array(chunk)
		chunk = pipe.get_buffer(CHUNK_BYTES)
	var whole: int = bytes.rfind(NEWLINE) + 1 if bytes else 0
	_unread[pipe] = bytes.slice(whole)
	for line: String in bytes.slice(0, whole).get_string_from_utf8().split("\n", false):
		line_written.emit(line.trim_suffix("\r"))
