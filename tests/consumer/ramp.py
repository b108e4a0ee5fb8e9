"""Prints an OBJ for dropper.cpp: a hull around x = 0, a mesh shape around x = 4, and only a drawn slab around x = 8."""

FACES = ((1, 3, 4, 2), (5, 6, 8, 7), (1, 2, 6, 5), (3, 7, 8, 4), (1, 5, 7, 3), (2, 4, 8, 6))

for name, centre, top in (("UCX_Slab_00", 0, 1), ("Floor-colonly", 4, 0.25), ("Slab", 8, 2)):
    print("o", name)
    for corner in range(8):
        print("v", centre + (1 if corner & 1 else -1), top if corner & 2 else 0, 1 if corner & 4 else -1)
    for face in FACES:
        print("f", *(corner - 9 for corner in face))
