# An nginx of the test's own on loopback, with the shipped example and a certificate made for it.

# start_nginx ADDRESS: in front of that server. Sets FRONT to its own address, and logs to nginx/.
start_nginx() {
    local port
    mkdir -p nginx
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1 \
        -keyout nginx/key.pem -out nginx/certificate.pem 2>/dev/null
    # nginx cannot let the system choose a port, so it tries some.
    for port in $(shuf -i 20000-29999 -n 5); do
        {
            echo 'master_process off; pid pid; events {} http { access_log access.log;'
            printf '%s_temp_path temporary;\n' client_body proxy fastcgi uwsgi scgi
            sed -e "s/listen 443/listen 127.0.0.1:$port/; s,listen 80,listen unix:plain.socket," \
                -e 's,/etc/ssl/certs/.*;,certificate.pem;,; s,/etc/ssl/private/.*;,key.pem;,' \
                -e "s,http://127.0.0.1:8080,$1," "$ROOT/templates/server/nginx.conf"
            echo '}'
        } >nginx/nginx.conf
        if (cd nginx && "$(nginx_path)" -p "$PWD" -c nginx.conf -e error.log 3>&-); then
            # shellcheck disable=SC2034
            FRONT=https://127.0.0.1:$port
            return
        fi
    done
    return 1
}

nginx_path() {
    PATH=$PATH:/usr/sbin command -v nginx
}

stop_nginx() {
    [[ ! -s nginx/pid ]] || kill "$(<nginx/pid)"
}
