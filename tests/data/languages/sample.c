#include <stdio.h>
#include "shop.h"

#define MAX_ITEMS 10
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef unsigned long id_t;
typedef void (*callback_t)(int status);
typedef struct cart_s cart_t;

/* Holds items. */
struct cart_s {
  int count;
  void (*on_add)(int);
  union { int a; } u;
};

typedef struct {
  int x;
} point_t;

typedef struct node_s {
  struct node_s* next;
} node_t;

enum size { SMALL, LARGE = 2 };

static const char* names[] = {"a", "b"};
static int counter;

SHOP_EXTERN int cart_add(cart_t* cart, int item);

/* Makes a cart. */
static cart_t*
cart_new(void) {
  int helper(int);
  return NULL;
}

char** cart_names(void) { return names; }

#ifdef _WIN32
static void WINAPI cart_wait(int ms) {
#else
static void cart_wait(long ms) {
#endif
  sleep(ms);
}

int main(void) {
  QUEUE_FOREACH(q, &all) {
    puts("x");
  }
}
