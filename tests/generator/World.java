package generator;
