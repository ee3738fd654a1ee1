// Never frees a client, to show that the leak checker sees into the library.
#include "gavel.h"

int main(void) {
    // A stale register or stack slot may hide the last of them.
    for (int i = 0; i < 4; i++) {
        GavelOptions options = {.size = sizeof options, .host = "127.0.0.1", .name = "leak"};
        GavelClient *client;
        options.port = PORT;
        if (gavel_connect(&options, &client) != GAVEL_OK) return 1;
    }
    return 0;
}
