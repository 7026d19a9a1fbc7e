/* Shuffles, votes and __syncwarp whose lanes come by different ways. Since Volta they may meet at
 * different instructions, as long as those are of one kind and name the same lanes. */
#include "emulator/events.h"
#include "emulator/ops/lanes.h"

enum { MEETING_INPUTS = MEMBERS + 1, MEETING_OUTPUTS = 2 };

/* One instruction over copies of all the lanes' operands. */
struct stage {
    _Alignas(64) uint64_t rows[MEETING_INPUTS + MEETING_OUTPUTS][WARP_LANES];
    struct instruction op;
    lanes waiting;
    lanes companions[WARP_LANES]; /* for each lane, those at the very same instruction */
};

static bool takes_part(const struct path *path, const struct instruction *model)
{
    const struct instruction *op = path->at->last;
    return path->state == PATH_MEETING && op->run == model->run &&
           op->form.mode == model->form.mode && op->form.type == model->form.type;
}

static void gather(const struct warp *warp, const struct instruction *model, struct stage *stage)
{
    *stage = (struct stage){.op = *model};
    for (int i = 0; i < MEETING_INPUTS; i++)
        stage->op.in[i] = (operand)stage->rows[i] | (model->in[i] & OPERAND_WIDE);
    for (int i = 0; i < MEETING_OUTPUTS; i++)
        stage->op.out[i] = (operand)stage->rows[MEETING_INPUTS + i];
    for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (!takes_part(path, model))
            continue;
        stage->waiting |= path->mask;
        EACH_OF(lane, path->mask) {
            stage->companions[lane] = path->mask;
            for (int i = 0; i < MEETING_INPUTS; i++)
                if (path->at->last->in[i])
                    cell_set(NULL, stage->op.in[i], lane,
                             cell_get(path->frame->registers, path->at->last->in[i], lane));
        }
    }
}

static lanes complete_lanes(const struct warp *warp, const struct stage *stage)
{
    const lanes *members = row_of(NULL, stage->op.in[MEMBERS]);
    lanes complete = 0;
    EACH_OF(lane, stage->waiting) {
        lanes come = stage->companions[lane];
        EACH_OF(other, stage->waiting)
            come |= (members[other] ^ members[lane]) & warp->live ? 0 : lane_bit[other];
        if (!(members[lane] & warp->live & ~come))
            complete |= lane_bit[lane];
    }
    return complete;
}

static void scatter(struct warp *warp, const struct stage *stage, lanes complete)
{
    for (uint32_t index = warp->path_count; index--;) {
        struct path path = warp->paths[index];
        if (path.state != PATH_MEETING || !(path.mask & complete))
            continue;
        warp->paths[index].mask &= ~complete;
        if (!warp->paths[index].mask)
            warp_take(warp, index);
        const operand *out = path.at->last->out;
        EACH_OF(lane, path.mask & complete)
            for (int i = 0; i < MEETING_OUTPUTS && out[i]; i++)
                cell_set(path.frame->registers, out[i], lane,
                         cell_get(NULL, stage->op.out[i], lane));
        warp_park(warp, (struct path){path.at->next, path.frame, path.mask & complete, PATH_READY});
    }
}

static void announce(struct warp *warp, lanes complete)
{
    for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_MEETING && path->mask & complete)
            ANNOUNCE(meeting, &(struct meeting_event){warp, path->at->last, path->frame,
                                                      path->mask & complete, complete});
}

bool meetings_complete(struct warp *warp)
{
    for (const struct path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->state != PATH_MEETING)
            continue;
        struct stage stage;
        gather(warp, path->at->last, &stage);
        lanes complete = complete_lanes(warp, &stage);
        if (!complete)
            continue;
        announce(warp, complete);
        stage.op.run(warp, &stage.op, NULL, complete);
        scatter(warp, &stage, complete);
        return true;
    }
    return false;
}
