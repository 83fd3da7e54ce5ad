# An engine that always plays b1b3, except that its first copy in a folder runs $1 on `go`.
# It logs what it hears to `heard`, and each copy's process id to `pids`.
echo $$ >>pids
while read -r line; do
    echo "$line" >>heard
    case $line in
    ugi | uci)
        echo "option name Hash Size type spin default 1 min 1 max 9"
        echo "option name Seed type spin default 5 min 5 max 7"
        echo "option name rules type string default standard"
        echo "${line}ok"
        ;;
    isready) echo readyok ;;
    go*) if [ -n "$1" ] && [ "$(wc -l <pids)" -eq 1 ]; then eval "$1"; else echo "bestmove b1b3"; fi ;;
    quit) exit ;;
    esac
done
