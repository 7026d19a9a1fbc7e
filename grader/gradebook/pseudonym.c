#include "gradebook/pseudonym.h"

#include <sodium.h>

#include "base/memory.h"

/* Nothing here could be taken for a remark about a person or about the speed of their code. */
static const char *const MATERIALS[] = {
    "Amber",  "Azure",  "Basalt", "Birch",   "Bronze", "Cedar",  "Cobalt", "Copper",
    "Coral",  "Flint",  "Garnet", "Granite", "Hazel",  "Indigo", "Jade",   "Juniper",
    "Linen",  "Maple",  "Marble", "Mint",    "Moss",   "Ochre",  "Olive",  "Opal",
    "Pewter", "Quartz", "Russet", "Saffron", "Slate",  "Teal",   "Topaz",  "Willow",
};

static const char *const ANIMALS[] = {
    "Alpaca", "Avocet", "Badger", "Bison",  "Condor",  "Crane",  "Dolphin", "Egret",
    "Falcon", "Finch",  "Gecko",  "Heron",  "Ibex",    "Ibis",   "Kestrel", "Koala",
    "Lark",   "Lemur",  "Lynx",   "Marten", "Narwhal", "Ocelot", "Orca",    "Oriole",
    "Osprey", "Otter",  "Petrel", "Plover", "Puffin",  "Tapir",  "Toucan",  "Wren",
};

char *pseudonym_draw(void)
{
    return xasprintf("%s %s %u", MATERIALS[randombytes_uniform(COUNT(MATERIALS))],
                     ANIMALS[randombytes_uniform(COUNT(ANIMALS))], 100 + randombytes_uniform(900));
}
