package dev.steelyard.connector.postgresql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/**
 * The binary form of {@code numeric}: four shorts (the count of groups, the weight of the first, the sign and the
 * display scale), and then groups of four decimal digits. A group of weight w counts 10000^w, so that 12345.6 is the
 * groups 1, 2345 and 6000, with weight 1.
 */
final class Numerics {
    /** Stands for a value that has more than 18 digits, or more places than were asked for. */
    static final long NO_FIT = Long.MIN_VALUE;

    static final int MOST_BYTES_OF_LONG = 24;

    private static final int LONG_DIGITS = 18;
    private static final int WEIGHT_AT = 2;
    private static final int SIGN_AT = 4;
    private static final int SCALE_AT = 6;
    private static final int GROUPS_AT = 8;
    private static final short POSITIVE = 0;
    private static final short NEGATIVE = 0x4000;
    private static final int MOST_PLACES = 16_383;
    private static final int MOST_WHOLE_DIGITS = 131_072;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private Numerics() {}

    static boolean isNumeric(ByteBuffer in, int at, int length) {
        return length >= GROUPS_AT && length == GROUPS_AT + 2 * in.getChar(at);
    }

    static boolean isFinite(ByteBuffer in, int at) {
        short sign = in.getShort(at + SIGN_AT);
        return sign == POSITIVE || sign == NEGATIVE;
    }

    /** The value times ten to the scale, or {@link #NO_FIT}. */
    static long unscaled(ByteBuffer in, int at, int scale) {
        int groups = in.getChar(at);
        int exponent = 4 * in.getShort(at + WEIGHT_AT) + scale;
        long sum = 0;
        for (int index = 0; index < groups; index++, exponent -= 4) {
            int group = in.getShort(at + GROUPS_AT + 2 * index);
            if (exponent >= 0 && exponent <= LONG_DIGITS && group < POWERS[LONG_DIGITS - exponent]) {
                sum += group * POWERS[exponent];
            } else if (exponent < 0 && exponent > -4 && group % (int) POWERS[-exponent] == 0) {
                sum += group / (int) POWERS[-exponent];
            } else if (group != 0) {
                return NO_FIT;
            }
        }
        return in.getShort(at + SIGN_AT) == NEGATIVE ? -sum : sum;
    }

    /** The value at its display scale. */
    static BigDecimal decimal(ByteBuffer in, int at) {
        int scale = in.getShort(at + SCALE_AT);
        long small = unscaled(in, at, scale);
        if (small != NO_FIT) {
            return BigDecimal.valueOf(small, scale);
        }
        int groups = in.getChar(at);
        BigInteger digits = BigInteger.ZERO;
        for (int index = 0; index < groups; index++) {
            digits = digits.multiply(BigInteger.valueOf(10_000))
                    .add(BigInteger.valueOf(in.getShort(at + GROUPS_AT + 2 * index)));
        }
        BigDecimal size = new BigDecimal(digits, 4 * (groups - 1 - in.getShort(at + WEIGHT_AT)))
                .setScale(scale, RoundingMode.DOWN);
        return in.getShort(at + SIGN_AT) == NEGATIVE ? size.negate() : size;
    }

    static boolean isInRange(BigDecimal value) {
        return value.scale() <= MOST_PLACES && (long) value.precision() - value.scale() <= MOST_WHOLE_DIGITS;
    }

    static int mostBytes(BigDecimal value) {
        return MOST_BYTES_OF_LONG + (value.precision() + Math.max(0, -value.scale())) / 2;
    }

    /** Writes the length and the value. */
    static void write(long unscaled, int scale, ByteBuffer out) {
        if (unscaled == Long.MIN_VALUE) {
            write(BigDecimal.valueOf(unscaled, scale), out);
            return;
        }
        long size = Math.abs(unscaled);
        int loosePlaces = scale % 4;
        long aligned = size / POWERS[loosePlaces];
        int alignedGroups = 0;
        for (long rest = aligned; rest != 0; rest /= 10_000) {
            alignedGroups++;
        }
        header(alignedGroups + (loosePlaces == 0 ? 0 : 1), unscaled < 0, scale, out);
        int start = out.position();
        for (int index = alignedGroups - 1; index >= 0; index--, aligned /= 10_000) {
            out.putShort(start + 2 * index, (short) (aligned % 10_000));
        }
        out.position(start + 2 * alignedGroups);
        if (loosePlaces != 0) {
            out.putShort((short) (size % POWERS[loosePlaces] * POWERS[4 - loosePlaces]));
        }
    }

    /** Writes the length and the value, whose scale becomes its display scale. */
    static void write(BigDecimal value, ByteBuffer out) {
        int scale = Math.max(0, value.scale());
        BigDecimal unscaled = value.setScale(scale, RoundingMode.UNNECESSARY).scaleByPowerOfTen(scale);
        if (unscaled.precision() <= LONG_DIGITS) {
            write(unscaled.longValue(), scale, out);
            return;
        }
        String digits = unscaled.abs().toPlainString() + "0".repeat(Math.floorMod(-scale, 4));
        int groups = (digits.length() + 3) / 4;
        header(groups, value.signum() < 0, scale, out);
        for (int end = digits.length() - 4 * (groups - 1); end <= digits.length(); end += 4) {
            out.putShort((short) Integer.parseInt(digits, Math.max(0, end - 4), end, 10));
        }
    }

    private static void header(int groups, boolean negative, int scale, ByteBuffer out) {
        out.putInt(GROUPS_AT + 2 * groups)
                .putShort((short) groups)
                .putShort((short) (groups - (scale + 3) / 4 - 1))
                .putShort(negative ? NEGATIVE : POSITIVE)
                .putShort((short) scale);
    }
}
