// RUN: mcc -O2 -S %s -o - | sed -n '/^add_points:/,/\.size/p'
// CHECK-NOT: \(%rsp\)
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^add_points:/,/\.size/p'
// CHECK-NOT: scratch_
// CHECK: v_add_u32
// CHECK-NOT: scratch_
#include <stdio.h>

typedef struct { int x, y; } Point;
typedef struct { char tag; double weight; } Mixed;
typedef struct { Point corners[9]; short count; } Polygon;
typedef struct { unsigned kind : 3; int offset : 11; unsigned long long address : 40; } Packed;
typedef struct Link { struct Link *next; union { float real; unsigned bits; }; } Link;

Point add_points(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
Mixed scale(Mixed value, float factor) { value.tag++; value.weight *= factor; return value; }

Polygon moved(Polygon polygon, Point by)
{
    for (int i = 0; i < polygon.count; i++)
        polygon.corners[i] = add_points(polygon.corners[i], by);
    return polygon;
}

Packed advance(Packed value) { value.kind += 5; value.offset -= 1500; value.address -= 7; return value; }

Link *reverse(Link *list)
{
    Link *reversed = NULL;
    for (Link *next; list; reversed = list, list = next) {
        next = list->next;
        list->next = reversed;
    }
    return reversed;
}

int main(void)
{
    Polygon first = {{{1, 2}, {-3, 4}, [7] = {70, 80}}, 8}, second = moved(first, (Point){10, -10});
    Mixed mixed = scale((Mixed){'a', 1.25}, -3);
    Packed packed = advance((Packed){6, 100, 3});
    printf("%d %d %d %c %g\n", first.corners[1].x, second.corners[7].y, second.corners[8].x, mixed.tag, mixed.weight);
    printf("%u %d %llx\n", packed.kind, packed.offset, (unsigned long long)packed.address);
    Link links[3] = {{&links[1], {1.0f}}, {&links[2], {-2.5f}}, {NULL, {.bits = 7}}};
    for (const Link *link = reverse(links); link; link = link->next)
        printf("%x\n", link->bits);
}
