; The work areas lie after the code and are not part of the image. The search
; writes each byte before it reads it.

LISTS_SIZE      equ TRIPLES * TRIPLE_LIST + 600     ; the more, the more lists of two pairs fit

area    defl $

reserve macro name, bytes
name    equ area
area    defl area + bytes
        endm

        reserve every_tile, 1
        reserve twins, 1                ; the tiles that equal the one before
        reserve last_tile, 1
        reserve game_low, 2
        reserve game_slack, 2
        reserve gap, 2                  ; of the best answer so far
        reserve spare, 1                ; how many tiles are to be left over
        reserve asked_top, 1
        reserve asked_low, 2
        reserve asked_slack, 2
        reserve found_value, 3
        reserve best_value, 3
        reserve best_links, MAX_LINKS * LINK_SIZE
        reserve tile_a, 1               ; of the triple that is being listed
        reserve tile_c, 1
        reserve tile_b, 1
        reserve product_ab, 2
        reserve product_ac, 2
        reserve product_bc, 2
        reserve next_step, 2
        reserve last_bit, 2             ; the latest triple's bit and page
        reserve list_start, 2
        reserve crossed, 12             ; see list_paired
        reserve lists, LISTS_SIZE

BOUNDS          equ (area + 255) / 256
DETAILS         equ BOUNDS + 1
COMMON_TILES    equ DETAILS + 1
SMALL_VALUES    equ COMMON_TILES + 1
solver_end      equ (SMALL_VALUES + SMALL_PAGES) * 256
