; Every set that six tiles have, listed by size. The assembler works them out.

END_OF_SETS     equ 255

; The sets of one size, in rising order, then END_OF_SETS.
sets_of_size macro wanted_size, how_many
members defl (1 << wanted_size) - 1
        rept how_many
        db members * FIRST_TILE
lowest  defl members & (64 - members)   ; Gosper's way to the next number with as many bits
members defl (members + lowest) | ((members xor (members + lowest)) / lowest / 4)
        endm
        db END_OF_SETS
        endm

tile_sets:      sets_of_size 1, 6
pair_sets:      sets_of_size 2, 15
triple_sets:    sets_of_size 3, TRIPLES
four_sets:      sets_of_size 4, 15
five_sets:      sets_of_size 5, 6
