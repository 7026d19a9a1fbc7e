#include "server/routes.h"

#include "server/home.h"

/* The first that fits is taken. tests/server-routes.txt must say who gets what from each. */
const struct route ROUTES[] = {
    {GET, "/", FOR_SIGNED_IN, .handle = home_page},
    {GET, "/link/{token}", FOR_ANYBODY, .handle = home_sign_in},
    {POST, "/sign-out", FOR_SIGNED_IN, .handle = home_sign_out},
};

const size_t ROUTE_COUNT = COUNT(ROUTES);
