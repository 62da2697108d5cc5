def double(number):
    return {"result": 2 * number}
