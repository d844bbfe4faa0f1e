package library;

public enum Level { LOW, REMOVED, HIGH }
