// Joins a server, walks up to the nearest enemy and shoots it. It exits with 0 once it has moved
// and the scoreboard shows its kill.   Usage: hunter URL
#define _POSIX_C_SOURCE 199309L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "gavel.h"

#define SIZED(type) ((type){.size = sizeof(type)})
#define MAX_FRAMES (60 * 90)
#define FIRING_RANGE 8.0f

static void check(GavelResult result) {
    if (result != GAVEL_OK) {
        fprintf(stderr, "error %d: %s\n", (int)result, gavel_last_error());
        exit(1);
    }
}

static GavelPlayer own_line(const GavelClient *client, const GavelFrame *frame) {
    for (uint32_t i = 0; i < frame->player_count; i++) {
        GavelPlayer line = SIZED(GavelPlayer);
        check(gavel_get_player(client, i, &line));
        if (line.id == frame->player) return line;
    }
    return SIZED(GavelPlayer);
}

// The controls that close in on the nearest living enemy, and fire when it is in range.
static GavelInput hunt(const GavelClient *client, const GavelFrame *frame, uint32_t team) {
    GavelInput input = SIZED(GavelInput);
    float nearest = INFINITY;
    input.yaw = frame->yaw;
    for (uint32_t i = 0; i < frame->entity_count; i++) {
        GavelEntity it = SIZED(GavelEntity);
        check(gavel_get_entity(client, i, &it));
        if (it.kind != GAVEL_ENTITY_CHARACTER || it.id == frame->pawn || it.health == 0) continue;
        if (team != GAVEL_NONE && it.team == team) continue;
        float x = it.position.x - frame->eye.x, z = it.position.z - frame->eye.z;
        float y = it.position.y + it.extent.y / 2 - frame->eye.y, distance = hypotf(x, z);
        if (distance >= nearest) continue;
        nearest = distance;
        input.yaw = atan2f(-x, -z);
        input.pitch = atan2f(y, distance);
        input.forward = distance > FIRING_RANGE ? 1.0f : 0.0f;
        input.buttons = distance > FIRING_RANGE ? 0 : GAVEL_BUTTON_FIRE;
    }
    return input;
}

static void announce(const GavelClient *client, const GavelFrame *frame) {
    for (uint32_t i = 0; i < frame->event_count; i++) {
        GavelEvent event = SIZED(GavelEvent);
        check(gavel_get_event(client, i, &event));
        if (event.kind == GAVEL_EVENT_REFUSED) printf("%s: %s\n", event.cause, event.text);
        if (event.kind == GAVEL_EVENT_DAMAGED && event.by_player == frame->player)
            printf("hit for %.0f with the %s\n", event.amount, event.cause);
    }
}

static void reload_if_empty(const GavelClient *client) {
    GavelHud hud = SIZED(GavelHud);
    check(gavel_get_hud(client, &hud));
    for (uint32_t i = 0; i < hud.weapon_count; i++) {
        GavelWeapon weapon = SIZED(GavelWeapon);
        GavelIntent reload = {.size = sizeof reload, .action_name = "Action.Weapon.Reload"};
        check(gavel_get_weapon(client, i, &weapon));
        if (weapon.held && weapon.magazine == 0) check(gavel_give_intent(client, &reload, NULL));
    }
}

int main(int argc, char **argv) {
    if (argc != 2 || gavel_abi_version() != GAVEL_ABI_VERSION) {
        fputs(argc != 2 ? "usage: hunter URL\n" : "wrong library\n", stderr);
        return 2;
    }
    GavelOptions options = SIZED(GavelOptions);
    options.url = argv[1];
    options.name = "hunter";
    options.class_name = "gunslinger";
    GavelClient *client;
    check(gavel_connect(&options, &client));

    GavelInput input = SIZED(GavelInput);
    GavelFrame frame = SIZED(GavelFrame);
    GavelVec3 start = {0, 0, 0};
    float moved = 0;
    uint32_t kills = 0;
    for (int count = 0; count < MAX_FRAMES && kills == 0; count++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
        check(gavel_poll(client, &input, &frame));
        if (frame.status == GAVEL_STATUS_CLOSED) {
            fprintf(stderr, "%s\n", frame.close_message);
            break;
        }
        announce(client, &frame);
        if (frame.pawn == 0) continue;
        if (frame.camera_cut) start = frame.eye;
        moved = fmaxf(moved, hypotf(frame.eye.x - start.x, frame.eye.z - start.z));
        GavelPlayer me = own_line(client, &frame);
        kills = me.kills;
        input = hunt(client, &frame, me.team);
        if (count % 60 == 0 && frame.status == GAVEL_STATUS_PLAYING) reload_if_empty(client);
    }
    gavel_free(client);
    printf("moved %.1f m, kills: %u\n", moved, (unsigned)kills);
    return kills > 0 && moved > 1 ? 0 : 1;
}
