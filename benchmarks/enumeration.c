/* The yardstick: every crib of every discard, dealt out and scored one by one.
 *
 * It finds the joint distribution of hand and crib, as `analyse` does, for each line of six card
 * integers on standard input. It prints the seconds a hand, then the last hand's crib means.
 */
#include <stdio.h>
#include <time.h>

static unsigned char by_ranks[13][13][13][13][13];

static int count_ranks(const int rank[5]) {
    int sums[16] = {1}, copies[14] = {0}, points = 0;
    for (int at = 0; at < 5; at++) {
        int pips = rank[at] < 10 ? rank[at] + 1 : 10;
        for (int sum = 15; sum >= pips; sum--) sums[sum] += sums[sum - pips];
        points += 2 * copies[rank[at]]++;
    }
    for (int r = 0, length = 0, runs = 1; r < 14; r++) {
        if (copies[r]) {
            length++, runs *= copies[r];
        } else {
            points += length >= 3 ? length * runs : 0;
            length = 0, runs = 1;
        }
    }
    return points + 2 * sums[15];
}

static inline int show(int a, int b, int c, int d, int cut, int is_crib) {
    int nobs = 40 + (cut & 3), points = by_ranks[a >> 2][b >> 2][c >> 2][d >> 2][cut >> 2];
    if ((((a ^ b) | (a ^ c) | (a ^ d)) & 3) == 0) points += (a ^ cut) & 3 ? 4 * !is_crib : 5;
    return points + (a == nobs || b == nobs || c == nobs || d == nobs);
}

static double crib_mean(const int dealt[6], int first, int second) {
    long joint[30][30] = {{0}}, cribs = 0, points = 0;
    int pack[46], keep[4], packed = 0, kept = 0;
    for (int card = 0; card < 52; card++) {
        int at = 0;
        while (at < 6 && dealt[at] != card) at++;
        if (at == 6) pack[packed++] = card;
        else if (at != first && at != second) keep[kept++] = card;
    }
    for (int cut = 0; cut < 46; cut++) {
        int hand = show(keep[0], keep[1], keep[2], keep[3], pack[cut], 0);
        for (int one = 0; one < 46; one++)
            for (int two = one + 1; two < 46; two++)
                if (one != cut && two != cut)
                    joint[hand][show(dealt[first], dealt[second], pack[one], pack[two], pack[cut], 1)]++;
    }
    for (int cell = 0; cell < 900; cell++)
        cribs += joint[cell / 30][cell % 30], points += cell % 30 * joint[cell / 30][cell % 30];
    return (double)points / cribs;
}

int main(void) {
    for (int key = 0; key < 371293; key++) {
        int r[5] = {key / 28561, key / 2197 % 13, key / 169 % 13, key / 13 % 13, key % 13};
        by_ranks[r[0]][r[1]][r[2]][r[3]][r[4]] = count_ranks(r);
    }
    int d[6], hands = 0;
    double means[15];
    clock_t start = clock();
    while (scanf("%d %d %d %d %d %d", d, d + 1, d + 2, d + 3, d + 4, d + 5) == 6) {
        for (int first = 0, discard = 0; first < 6; first++)
            for (int second = first + 1; second < 6; second++)
                means[discard++] = crib_mean(d, first, second);
        hands++;
    }
    printf("%.9f", (double)(clock() - start) / CLOCKS_PER_SEC / hands);
    for (int discard = 0; discard < 15; discard++) printf(" %.9f", means[discard]);
    return puts("") < 0;
}
