# Replaces each @NAME@ of a manual page by the file NAME in the folder `parts`, turned into roff.

function escaped(text)
{
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (match(text, /`[^`]*`/))
        text = substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fR" \
               substr(text, RSTART + RLENGTH)
    return text ~ /^\./ ? "\\&" text : text
}

function trimmed(text)
{
    sub(/^ +/, "", text)
    return text
}

function term(text)
{
    print ".TP\n\\fB" escaped(text) "\\fR"
}

# A term, two or more spaces, and its meaning.
function row(text)
{
    if (!match(text, /  +/))
        return term(text)
    term(substr(text, 1, RSTART - 1))
    match(text, /  +/)
    print escaped(substr(text, RSTART + RLENGTH))
}

function help(line)
{
    if (line ~ /^[A-Z][^.,]*:$/) {
        sub(/:$/, "", line)
        print ".SH " (line == "Usage" ? "COMMANDS" : toupper(line))
    } else if (line ~ /^  [^ ]/) {
        row(trimmed(line))
    } else if (line != "") {
        print (after_blank ? ".PP\n" : "") escaped(trimmed(line))
    }
    after_blank = line == ""
}

function params(line)
{
    if (line ~ /^[^ ]/) {
        term(line)
    } else if (line != "") {
        sub(/:  +/, ": ", line)
        print (line ~ /^ +[a-z]+: / ? ".br\n" : "") escaped(trimmed(line))
    }
}

/^@[A-Z]+@$/ {
    name = substr($0, 2, length($0) - 2)
    while ((getline line < (parts "/" name)) > 0) {
        if (name == "HELP")
            help(line)
        else if (name == "PARAMS")
            params(line)
        else
            row(line)
    }
    next
}

{
    while (match($0, /@[A-Z]+@/)) {
        getline line < (parts "/" substr($0, RSTART + 1, RLENGTH - 2))
        $0 = substr($0, 1, RSTART - 1) line substr($0, RSTART + RLENGTH)
    }
    print
}
