; What the game uses of the Spectrum and its ROM.

ULA             equ 0xFE
SPEAKER         equ 16

ROM_PRINT       equ 0x10
ROM_CLS         equ 0x0D6B
ROM_CHAN_OPEN   equ 0x1601
ROM_FONT        equ 0x3D00

LAST_K          equ 23560
CHARS           equ 23606
FLAGS           equ 23611
BORDCR          equ 23624
FRAMES          equ 23672

LETTER_MODE     equ 3                   ; bits of FLAGS
NEW_KEY         equ 5

UPPER_SCREEN    equ 2                   ; a stream

DELETE          equ 12
ENTER           equ 13

PIXELS          equ 0x4000
ATTRIBUTES      equ 0x5800
ROWS            equ 24
COLUMNS         equ 32

; A colour is an ink, plus PAPER times another, plus BRIGHT.
BLACK           equ 0
BLUE            equ 1
RED             equ 2
MAGENTA         equ 3
GREEN           equ 4
CYAN            equ 5
YELLOW          equ 6
WHITE           equ 7
INK_BITS        equ 7
PAPER           equ 8
BRIGHT          equ 64
