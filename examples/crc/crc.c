/* CRC-16/XMODEM. METHOD picks one of three ways to take in a byte. */
#include <stdint.h>

#define POLYNOMIAL 0x1021

/* The bench puts each case's bytes here. */
uint8_t message[32];

#if METHOD == 0 /* A bit at a time. */

static uint16_t add_byte(uint16_t crc, uint8_t byte)
{
    crc ^= (uint16_t)byte << 8;
    for (uint8_t bits = 8; bits; bits--) {
        if (crc & 0x8000)
            crc = (crc << 1) ^ POLYNOMIAL;
        else
            crc <<= 1;
    }
    return crc;
}

#elif METHOD == 1 /* Four bits at a time, from a table. */

/* The polynomial's terms lie over four bits apart, so multiplying by a nibble never carries. */
#define FOUR_FROM(n) n * POLYNOMIAL, (n + 1) * POLYNOMIAL, (n + 2) * POLYNOMIAL, (n + 3) * POLYNOMIAL
static const uint16_t remainders[16] = {FOUR_FROM(0u), FOUR_FROM(4u), FOUR_FROM(8u), FOUR_FROM(12u)};

static uint16_t add_byte(uint16_t crc, uint8_t byte)
{
    crc ^= (uint16_t)byte << 8;
    crc = (crc << 4) ^ remainders[crc >> 12];
    return (crc << 4) ^ remainders[crc >> 12];
}

#else /* All eight at once, with a shift for each term of x^16 + x^12 + x^5 + 1. */

static uint16_t add_byte(uint16_t crc, uint8_t byte)
{
    uint8_t quotient = (crc >> 8) ^ byte;
    quotient ^= quotient >> 4;
    return (crc << 8) ^ ((uint16_t)quotient << 12) ^ ((uint16_t)quotient << 5) ^ quotient;
}

#endif

/* __sdcccall(0) takes the arguments on the stack and returns in HL, whatever SDCC's default. */
uint16_t crc16(const uint8_t *data, uint16_t length) __sdcccall(0)
{
    uint16_t crc = 0;
    while (length--)
        crc = add_byte(crc, *data++);
    return crc;
}
