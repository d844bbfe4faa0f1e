%%
%class Words
%unicode
%line
%type String
%state QUOTED
Name = [:letter:] ([:letter:] | [:digit:] | _)*
%%
<YYINITIAL> {
  "if" | "else" | "while" { return "keyword"; }
  {Name}                  { return "name"; }
  [0-9]+ ("." [0-9]+)?    { return "number"; }
  "/*" ~"*/" | \s+        { }
  \"                      { yybegin(QUOTED); }
}
<QUOTED> {
  \"                      { yybegin(YYINITIAL); return "string"; }
  [^\"\\]+ | \\.          { }
}
[^]                       { return "other"; }
