#include "grade/order.h"

#include <sodium.h>

struct order *orders_add(struct orders *orders, const char *token, const char *label,
                         const char *file_name, const char *sha256)
{
    unsigned char random[12];
    char hex[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(hex, sizeof hex, random, sizeof random);
    struct order *order = ARRAY_ADD(orders->items, orders->count);
    order->token = xstrdup(token ? token : hex);
    order->label = xstrdup(label);
    order->file_name = xstrdup(file_name);
    order->sha256 = xstrdup(sha256);
    return order;
}

void orders_free(struct orders *orders)
{
    for (size_t i = 0; i < orders->count; i++) {
        struct order *order = &orders->items[i];
        free(order->token);
        free(order->student_id);
        free(order->label);
        free(order->file_name);
        free(order->sha256);
        list_free(&order->cases);
    }
    free(orders->items);
    *orders = (struct orders){0};
}
