// Delivers a console event as Windows does: on a new thread in the program that gets it. No API
// sends a close or a shutdown.   Usage: console_event PROGRAM.exe EVENT_NUMBER
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    // A system DLL has the same address in every process.
    FARPROC routine = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    LPTHREAD_START_ROUTINE start = (LPTHREAD_START_ROUTINE)(void (*)(void))routine;
    void *event = (void *)(INT_PTR)atoi(argv[2]);

    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 it = {.dwSize = sizeof it};
    for (BOOL found = Process32First(all, &it); found; found = Process32Next(all, &it)) {
        if (strcmp(it.szExeFile, argv[1]) != 0) continue;
        HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, it.th32ProcessID);
        if (start && CreateRemoteThread(process, NULL, 0, start, event, 0, NULL)) return 0;
    }
    fprintf(stderr, "cannot send an event to %s\n", argv[1]);
    return 1;
}
