package library;

public enum Level { ADDED, HIGH, LOW }
