/* The masks of shuffles, votes and __syncwarp. To read a lane that takes no part is no mistake in
 * itself: unset.c follows the value. */
#include "emulator/checks/sites.h"

static void meeting(const struct meeting_event *meeting)
{
    const lanes *members = row_of(meeting->frame->registers, meeting->op->in[MEMBERS]);
    lanes left_out = 0;
    EACH_LANE(i)
        left_out |= ~members[i] & lane_bit[i];
    if (!(left_out &= meeting->mask))
        return;
    unsigned lane = __builtin_ctz(left_out);
    struct finding finding = {RULE_WARP_MASK, site_place(&sites[meeting->op->site]),
                              .cure = "name every lane that makes the call: 0xffffffff for a whole "
                                      "warp, or else the result of __ballot_sync"};
    if (finding_is_news(&finding))
        thread_warn(meeting->warp, lane, &finding,
                    "is lane %u of its warp, which the mask 0x%08x of this call leaves out; CUDA "
                    "leaves that undefined",
                    lane, members[lane]);
}

const struct listener masks_listener = {"checks", .meeting = meeting};
