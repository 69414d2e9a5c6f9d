int level(unsigned word, int bias)
{
    int field = (word << 8 >> 20) / 4;
    int sum = field + bias;
    return sum < 0 ? 0 : sum > 60 ? 60 : sum;
}
